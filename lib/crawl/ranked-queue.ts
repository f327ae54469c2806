/** Lowest rank first, and first in, first out within a rank. Ranks are small whole numbers. */
export class RankedQueue<Item> {
  readonly #ranks: ({ items: (Item | undefined)[]; next: number } | undefined)[] = [];
  #lowest = 0;

  push(rank: number, item: Item): void {
    (this.#ranks[rank] ??= { items: [], next: 0 }).items.push(item);
    this.#lowest = Math.min(this.#lowest, rank);
  }

  *[Symbol.iterator](): Generator<Item> {
    for (const line of this.#ranks) {
      if (line === undefined) continue;
      for (let at = line.next; at < line.items.length; at += 1) yield line.items[at] as Item;
    }
  }

  /** The first item that is still wanted. Those before it are dropped. */
  first(isWanted: (item: Item, rank: number) => boolean): Item | undefined {
    for (; this.#lowest < this.#ranks.length; this.#lowest += 1) {
      const line = this.#ranks[this.#lowest];
      if (line === undefined) continue;
      for (; line.next < line.items.length; line.next += 1) {
        const item = line.items[line.next] as Item;
        if (isWanted(item, this.#lowest)) return item;
        line.items[line.next] = undefined;
      }
      this.#ranks[this.#lowest] = undefined;
    }
    return undefined;
  }
}
