import { useEventValue } from '../use-event-value.js';

const ITEM = 'legwork.key';
const IN_FRAGMENT = /^#key=(\w+)/;

/** For a browser that blocks site data: the key then lasts until a reload. */
let unstored: string | null = null;
/** From a sign-in link that was opened while another key was stored. */
let linked: string | null = null;

export function storedKey(): string | null {
  try {
    return unstored ?? localStorage.getItem(ITEM);
  } catch {
    return null;
  }
}

export function dropLinkedKey(): void {
  linked = null;
  dispatchEvent(new Event('storage'));
}

/** For a stored key that the server refuses. A link's key then takes its place, as after a restart. */
export function forgetKey(): void {
  storeKey(linked);
}

/** Null signs out. Other tabs hear of it from the browser, and this one from the same event. */
export function storeKey(key: string | null): void {
  linked = null;
  try {
    unstored = null;
    if (key === null) localStorage.removeItem(ITEM);
    else localStorage.setItem(ITEM, key);
  } catch {
    unstored = key;
  }
  dispatchEvent(new Event('storage'));
}

export const useKey = () => useEventValue('storage', storedKey);
const linkedKey = () => linked;
export const useLinkedKey = () => useEventValue('storage', linkedKey);

/** A fragment never reaches a server's log, and this keeps it out of bookmarks and screenshots. */
export function takeKeyFromAddress(): void {
  const take = () => {
    const key = IN_FRAGMENT.exec(location.hash)?.[1];
    if (key === undefined) return;
    history.replaceState(null, '', location.pathname + location.search);
    if ((storedKey() ?? key) === key) return storeKey(key);
    linked = key;
    dispatchEvent(new Event('storage'));
  };
  take();
  addEventListener('hashchange', take);
}
