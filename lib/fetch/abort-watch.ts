// A crawl's requests share one signal. Its own list of listeners is slow to join and to leave.
const watchers = new WeakMap<AbortSignal, Set<() => void>>();

/** What is in this set when the signal fires is called. */
export function watchersOf(signal: AbortSignal): Set<() => void> {
  const known = watchers.get(signal);
  if (known !== undefined) return known;
  const callbacks = new Set<() => void>();
  watchers.set(signal, callbacks);
  signal.addEventListener('abort', () => callbacks.forEach((callback) => callback()), {
    once: true,
  });
  return callbacks;
}
