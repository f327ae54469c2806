import { PAGE, PAGE_KIND, POINTER_BYTES } from './format.js';
import type { PageFile } from './page-file.js';

/** Below this, a loop copies faster than a call does. */
const SHORT_CELL = 64;

/** One level of a b-tree that is built from left to right. It holds only its last page. */
export class TreeLevel {
  readonly #file: PageFile;
  readonly #kind: number;
  readonly #page: Buffer;
  readonly #firstPointer: number;
  #pointerEnd: number;
  #contentStart: number;
  #lastCellEnd = 0;
  #parent: TreeLevel | undefined;

  constructor(file: PageFile, kind: number) {
    this.#file = file;
    this.#kind = kind;
    this.#page = Buffer.alloc(file.pageBytes);
    const isLeaf = kind === PAGE_KIND.tableLeaf || kind === PAGE_KIND.indexLeaf;
    this.#pointerEnd = this.#firstPointer = isLeaf ? PAGE.leafCells : PAGE.branchCells;
    this.#contentStart = file.usableBytes;
  }

  hasRoomFor(cellBytes: number): boolean {
    return this.#pointerEnd + 2 + cellBytes <= this.#contentStart;
  }

  /** Adds the cell that lies from `start` to `end`. */
  add(bytes: Buffer, start: number, end: number): void {
    const length = end - start;
    if (!this.hasRoomFor(length)) this.#turnAtLastCell();
    const page = this.#page;
    this.#lastCellEnd = this.#contentStart;
    const to = (this.#contentStart -= length);
    if (length > SHORT_CELL) bytes.copy(page, to, start, end);
    else for (let at = 0; at < length; at++) page[to + at] = bytes[start + at] ?? 0;
    page[this.#pointerEnd++] = to >> 8;
    page[this.#pointerEnd++] = to;
  }

  /** Stores the page, and enters it in the level above under `key`. */
  turn(key: Uint8Array, lastChild?: number): void {
    const cell = Buffer.allocUnsafe(POINTER_BYTES + key.length);
    cell.set(key, POINTER_BYTES);
    cell.writeUInt32BE(this.#file.append(this.#sealed(lastChild)));
    this.#pointerEnd = this.#firstPointer;
    this.#contentStart = this.#file.usableBytes;
    const isOfTable = this.#kind === PAGE_KIND.tableLeaf || this.#kind === PAGE_KIND.tableBranch;
    const kind = isOfTable ? PAGE_KIND.tableBranch : PAGE_KIND.indexBranch;
    (this.#parent ??= new TreeLevel(this.#file, kind)).add(cell, 0, cell.length);
  }

  /** Stores the last page of each level. The top one takes the place of the empty root. */
  finish(root: number, lastChild?: number): void {
    const page = this.#sealed(lastChild);
    if (this.#parent === undefined) this.#file.replace(root, page);
    else this.#parent.finish(root, this.#file.append(page));
  }

  /** The last cell moves up, to stand between this page and the next. So none is left empty. */
  #turnAtLastCell(): void {
    const cell = Buffer.from(this.#page.subarray(this.#contentStart, this.#lastCellEnd));
    this.#pointerEnd -= 2;
    this.#contentStart = this.#lastCellEnd;
    if (this.#kind === PAGE_KIND.indexLeaf) this.turn(cell);
    else this.turn(cell.subarray(POINTER_BYTES), cell.readUInt32BE());
  }

  #sealed(lastChild: number | undefined): Buffer {
    const page = this.#page.fill(0, this.#pointerEnd, this.#contentStart);
    page[0] = this.#kind;
    page.writeUInt16BE((this.#pointerEnd - this.#firstPointer) / 2, PAGE.cellCount);
    page.writeUInt16BE(this.#contentStart & 0xffff, PAGE.contentStart);
    if (lastChild !== undefined) page.writeUInt32BE(lastChild, PAGE.lastChild);
    return page;
  }
}
