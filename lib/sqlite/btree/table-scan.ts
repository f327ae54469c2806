import { localBytesOf, PAGE, PAGE_KIND, POINTER_BYTES, TYPE, VALUE_BYTES } from './format.js';
import { malformed, type PageReader } from './page-reader.js';

const PAGES_A_READ = 32;

/** Steps through a table's rows in the order of their ids. Columns count from 0. */
export class TableScan {
  /** Holds the values of the row at hand, until the next step. */
  bytes: Buffer;
  id = 0;
  readonly #file: PageReader;
  readonly #types: Uint32Array;
  readonly #starts: Uint32Array;
  /** The pages to come, the next one last. */
  readonly #pending: number[];
  readonly #window: Buffer;
  #windowFirst = 0;
  #windowPages = 0;
  /** A damaged tree may run in a circle. */
  #pagesLeft: number;
  #pageStart = 0;
  #pointer = 0;
  #pointerEnd = 0;
  #at = 0;

  /** Only the first `columns` can be read. Those that a row lacks are null. */
  constructor(file: PageReader, root: number, columns: number) {
    this.#file = file;
    this.#types = new Uint32Array(columns);
    this.#starts = new Uint32Array(columns + 1);
    this.#pending = [root];
    this.#pagesLeft = file.geometry.pageCount;
    this.bytes = this.#window = Buffer.allocUnsafe(PAGES_A_READ * file.geometry.pageBytes);
  }

  /** False after the last row. */
  next(): boolean {
    while (this.#pointer === this.#pointerEnd) if (!this.#nextPage()) return false;
    const window = (this.bytes = this.#window);
    this.#at =
      this.#pageStart + (window[this.#pointer] ?? 0) * 256 + (window[this.#pointer + 1] ?? 0);
    this.#pointer += 2;
    const recordBytes = this.#varint();
    this.id = this.#varint();
    const { usableBytes } = this.#file.geometry;
    const localBytes = localBytesOf(recordBytes, usableBytes);
    if (this.#at + localBytes > this.#pageStart + usableBytes) throw malformed();
    if (localBytes < recordBytes) this.#gather(localBytes, recordBytes);

    const start = this.#at;
    const headerEnd = start + this.#varint();
    let offset = (this.#starts[0] = headerEnd);
    for (let column = 0; column < this.#types.length; column++) {
      const type = (this.#types[column] = this.#at < headerEnd ? this.#varint() : TYPE.null);
      offset += type >= TYPE.blob ? (type - TYPE.blob) >>> 1 : (VALUE_BYTES[type] ?? 0);
      this.#starts[column + 1] = offset;
    }
    if (offset > start + recordBytes) throw malformed();
    return true;
  }

  /** Where a value starts in `bytes`. It ends where the next one starts. */
  startOf(column: number): number {
    return this.#starts[column] ?? 0;
  }

  isNull(column: number): boolean {
    return this.#types[column] === TYPE.null;
  }

  value(column: number): string | number | null {
    const type = this.#types[column] ?? TYPE.null;
    if (type === TYPE.null) return null;
    return type >= TYPE.blob ? this.text(column) : this.number(column);
  }

  text(column: number): string {
    return this.bytes.toString(undefined, this.startOf(column), this.startOf(column + 1));
  }

  /** 0 for what is no number. */
  number(column: number): number {
    const type = this.#types[column] ?? TYPE.null;
    if (type === TYPE.null || type >= TYPE.zero) return type === TYPE.one ? 1 : 0;
    const { bytes } = this;
    const start = this.startOf(column);
    if (type === TYPE.real) return bytes.readDoubleBE(start);
    let value = ((bytes[start] ?? 0) << 24) >> 24;
    for (let at = start + 1, end = this.startOf(column + 1); at < end; at++) {
      value = value * 256 + (bytes[at] ?? 0);
    }
    return value;
  }

  #varint(): number {
    const { bytes } = this;
    for (let value = 0; value <= Number.MAX_SAFE_INTEGER;) {
      const byte = bytes[this.#at++] ?? 0;
      value = value * 128 + (byte & 0x7f);
      if (byte < 0x80) return value;
    }
    throw malformed();
  }

  #nextPage(): boolean {
    const number = this.#pending.pop();
    if (number === undefined) return false;
    if (this.#pagesLeft-- === 0) throw malformed();
    const window = this.#window;
    if (number < this.#windowFirst || number >= this.#windowFirst + this.#windowPages) {
      this.#windowPages = this.#file.read(number, window);
      this.#windowFirst = number;
    }
    const { pageBytes } = this.#file.geometry;
    const start = (this.#pageStart = (number - this.#windowFirst) * pageBytes);
    const cells = window.readUInt16BE(start + PAGE.cellCount);
    if (PAGE.leafCells + 2 * cells > pageBytes) throw malformed();
    if (window[start] === PAGE_KIND.tableLeaf) {
      this.#pointer = start + PAGE.leafCells;
      this.#pointerEnd = this.#pointer + 2 * cells;
      return true;
    }
    if (window[start] !== PAGE_KIND.tableBranch) throw malformed();
    this.#pending.push(window.readUInt32BE(start + PAGE.lastChild));
    for (let cell = cells - 1; cell >= 0; cell--) {
      const offset = window.readUInt16BE(start + PAGE.branchCells + 2 * cell);
      if (offset + POINTER_BYTES > pageBytes) throw malformed();
      this.#pending.push(window.readUInt32BE(start + offset));
    }
    if (this.#pending.length > this.#pagesLeft) throw malformed();
    return true;
  }

  /** Joins a record's start with its overflow pages. */
  #gather(localBytes: number, recordBytes: number): void {
    const { pageBytes, usableBytes } = this.#file.geometry;
    if (recordBytes > this.#file.geometry.pageCount * pageBytes) throw malformed();
    const record = Buffer.allocUnsafe(recordBytes);
    const page = Buffer.allocUnsafe(pageBytes);
    let filled = this.#window.copy(record, 0, this.#at, this.#at + localBytes);
    for (let next = this.#window.readUInt32BE(this.#at + localBytes); filled < recordBytes;) {
      this.#file.read(next, page);
      filled += page.copy(record, filled, POINTER_BYTES, usableBytes);
      next = page.readUInt32BE();
    }
    this.bytes = record;
    this.#at = 0;
  }
}
