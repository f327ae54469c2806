// A crawl's requests share one signal. Its own list of listeners is slow to join and to leave.
const watchers = new WeakMap<AbortSignal, Set<() => void>>();

function callWatchers(this: AbortSignal): void {
  watchers.get(this)?.forEach((callback) => callback());
}

export function watchAbort(signal: AbortSignal, callback: () => void): void {
  const known = watchers.get(signal);
  if (known !== undefined) return void known.add(callback);
  watchers.set(signal, new Set([callback]));
  signal.addEventListener('abort', callWatchers);
}

export function unwatchAbort(signal: AbortSignal, callback: () => void): void {
  const known = watchers.get(signal);
  if (known?.delete(callback) !== true || known.size > 0) return;
  watchers.delete(signal);
  // Node keeps a signal from `AbortSignal.any` for as long as it has a listener.
  signal.removeEventListener('abort', callWatchers);
}
