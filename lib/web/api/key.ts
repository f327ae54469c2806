import { useEventValue } from '../use-event-value.js';

const ITEM = 'legwork.key';
const IN_FRAGMENT = /^#key=(\w+)/;

/** For a browser that blocks site data: the key then lasts until a reload. */
let unstored: string | null = null;

export function storedKey(): string | null {
  try {
    return unstored ?? localStorage.getItem(ITEM);
  } catch {
    return null;
  }
}

/** Null signs out. Other tabs hear of it from the browser, and this one from the same event. */
export function storeKey(key: string | null): void {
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

/** A fragment never reaches a server's log, and this keeps it out of bookmarks and screenshots. */
export function takeKeyFromAddress(): void {
  const take = () => {
    const key = IN_FRAGMENT.exec(location.hash)?.[1];
    if (key === undefined) return;
    history.replaceState(null, '', location.pathname + location.search);
    storeKey(key);
  };
  take();
  addEventListener('hashchange', take);
}
