import { TextStore } from './text-store.js';

/** How many values of one kind are looked through. A template's are among them nearly always. */
const RECENT = 8;
/** A full table starts again: what many pages share is back in it at once. */
const MAX_KEYS = 2 ** 18;

/** For JSON values. Keys in another order make two objects differ, as they would in a report. */
function isSame(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return false;
  if (Array.isArray(one)) {
    if (!Array.isArray(other) || one.length !== other.length) return false;
    for (let at = 0; at < one.length; at++) if (!isSame(one[at], other[at])) return false;
    return true;
  }
  const keys = Object.keys(other);
  let at = 0;
  for (const key in one) {
    if (key !== keys[at++] || !isSame(one[key as never], other[key as never])) return false;
  }
  return at === keys.length && !Array.isArray(other);
}

/** Lets the pages of a run hold one copy of the facts that they have in common. */
export class Sharing {
  readonly texts = new TextStore();
  readonly #recent = new Map<string, unknown[]>();
  readonly #byKey = new Map<string, unknown[]>();

  /** An equal value of that kind that was met lately, or else this one. */
  recent<Value>(kind: string, value: Value): Value {
    return Sharing.#among(this.#recent, kind, value);
  }

  /** The same for values that come back only now and then, and that a key tells apart. */
  under<Value>(key: string, value: Value): Value {
    if (this.#byKey.size === MAX_KEYS) this.#byKey.clear();
    return Sharing.#among(this.#byKey, key, value);
  }

  static #among<Value>(lists: Map<string, unknown[]>, key: string, value: Value): Value {
    const list = lists.get(key) as Value[] | undefined;
    if (list === undefined) {
      lists.set(key, [value]);
      return value;
    }
    for (let at = 0; at < list.length; at++) {
      const known = list[at] as Value;
      if (!isSame(known, value)) continue;
      // What is met again moves to the front, out of the way of new values.
      list[at] = list[0] as Value;
      return (list[0] = known);
    }
    list.splice(Math.min(list.length, RECENT / 2), 0, value);
    if (list.length > RECENT) list.pop();
    return value;
  }
}

const byRun = new WeakMap<object, Sharing>();

export function sharingIn(run: object): Sharing {
  const sharing = byRun.get(run) ?? new Sharing();
  byRun.set(run, sharing);
  return sharing;
}

/** Once all pages are in. What they share stays shared. */
export function stopSharing(run: object): void {
  byRun.delete(run);
}
