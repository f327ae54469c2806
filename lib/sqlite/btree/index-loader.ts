import { integerTypeOf, PAGE_KIND, writeInteger } from './format.js';
import type { PageFile } from './page-file.js';
import { TreeLevel } from './tree-level.js';

/** Fills an empty index on one or two columns of 32-bit integers. Entries must come in its order. */
export class IndexLoader {
  readonly #root: number;
  readonly #leaves: TreeLevel;
  readonly #cell = Buffer.alloc(32);

  constructor(file: PageFile, root: number) {
    this.#root = root;
    this.#leaves = new TreeLevel(file, PAGE_KIND.indexLeaf);
  }

  /** The columns' values, and last the row's id. */
  add(first: number, second: number, third?: number): void {
    // A cell: the record's length, its header's length, a type for each value, and the values.
    const cell = this.#cell;
    const headerBytes = (cell[1] = third === undefined ? 3 : 4);
    let end = writeInteger(cell, 1 + headerBytes, first, (cell[2] = integerTypeOf(first)));
    end = writeInteger(cell, end, second, (cell[3] = integerTypeOf(second)));
    if (third !== undefined) end = writeInteger(cell, end, third, (cell[4] = integerTypeOf(third)));
    cell[0] = end - 1;
    this.#leaves.add(cell, 0, end);
  }

  finish(): void {
    this.#leaves.finish(this.#root);
  }
}
