import { hashOf } from './text-hash.js';

/** The items by key, both in order of first appearance. A key of null leaves the item out. */
export function groupedBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key | null,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === null) continue;
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [item]);
    else group.push(item);
  }
  return groups;
}

/** Those of the groups that have two items or more. A key that occurs once is not held. */
export function repeatsAmong<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string | null,
): [Item, ...Item[]][] {
  const hashes = new Int32Array(items.length);
  items.forEach((item, at) => (hashes[at] = hashOf(keyOf(item) ?? '')));
  const sorted = hashes.slice().sort();
  const repeated = new Set(sorted.filter((hash, at) => at > 0 && hash === sorted[at - 1]));
  const suspects = items.filter((_item, at) => repeated.has(hashes[at] ?? 0));
  return [...groupedBy(suspects, keyOf).values()].filter(({ length }) => length > 1);
}
