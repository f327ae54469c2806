import { queryString } from './api/client.js';
import { useEventValue } from './use-event-value.js';

/** Paths that the server answers itself. */
const NOT_A_VIEW = /^\/(?:v1|reports|assets)(?:\/|$)/;

const address = () => location.pathname + location.search;

export function navigate(to: string, { replace = false } = {}): void {
  if (replace || to === address()) history.replaceState(null, '', to);
  else history.pushState(null, '', to);
  dispatchEvent(new Event('popstate'));
}

export function useLocation(): { path: string; query: URLSearchParams } {
  useEventValue('popstate', address);
  return { path: location.pathname, query: new URLSearchParams(location.search) };
}

/** The present address with some parameters changed. Null, undefined or '' drops one. */
export function withQuery(changes: object): string {
  const present = new URLSearchParams(location.search);
  const kept = [...present.keys()].map((name) => [name, present.getAll(name)] as const);
  return location.pathname + queryString({ ...Object.fromEntries(kept), ...changes });
}

/** The `:named` parts of `pattern`, or null. A closing `/*` takes any rest, or none. */
export function match(pattern: string, path: string): Record<string, string> | null {
  const source = pattern.replace(/:(\w+)/g, '(?<$1>[^/]+)').replace(/\/\*$/, '(?:/.*)?');
  const found = new RegExp(`^${source}/?$`).exec(path);
  if (found === null) return null;
  try {
    const parts = Object.entries(found.groups ?? {});
    return Object.fromEntries(parts.map(([name, part]) => [name, decodeURIComponent(part)]));
  } catch {
    return null;
  }
}

/** Makes every plain `<a href="/…">` change the view without loading a page. */
export function followLinks(): void {
  addEventListener('click', (event) => {
    const { target, button, metaKey, ctrlKey, shiftKey, altKey } = event;
    if (event.defaultPrevented || button !== 0 || metaKey || ctrlKey || shiftKey || altKey) return;
    const link = target instanceof Element ? target.closest('a:not([target], [download])') : null;
    const to = link?.getAttribute('href') ?? '';
    if (!/^(?:\/(?![/\\])|\?)/.test(to) || NOT_A_VIEW.test(to)) return;
    event.preventDefault();
    navigate(to);
  });
}
