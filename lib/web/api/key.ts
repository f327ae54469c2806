import { useEventValue } from '../use-event-value.js';

const ITEM = 'legwork.key';
const IN_FRAGMENT = /^#key=(\w+)/;

export const storedKey = () => localStorage.getItem(ITEM);

/** Null signs out. Other tabs hear of it from the browser, and this one from the same event. */
export function storeKey(key: string | null): void {
  if (key === null) localStorage.removeItem(ITEM);
  else localStorage.setItem(ITEM, key);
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
