import {
  integerTypeOf,
  localBytesOf,
  PAGE_KIND,
  POINTER_BYTES,
  prependVarint,
  TYPE,
  writeInteger,
} from './format.js';
import type { PageFile } from './page-file.js';
import { TreeLevel } from './tree-level.js';

/** Before a record's values: room for its header, and that of its cell. */
const VALUES_START = 512;
const MOST_COLUMNS = 90;
/** Up to this length, a loop encodes ASCII faster than a call does. */
const SHORT_TEXT = 48;
const MAX_BYTES_PER_UTF16_UNIT = 3;

/**
 * Fills an empty table whose first column is `id INTEGER PRIMARY KEY`, counting rows from 1. Give
 * it each further column's value in turn, and then end the row. It keeps no index up to date.
 */
export class TableLoader {
  readonly #file: PageFile;
  readonly #root: number;
  readonly #leaves: TreeLevel;
  readonly #types = new Uint32Array(MOST_COLUMNS);
  #bytes = Buffer.allocUnsafe(16_384);
  #end = VALUES_START;
  /** The id is stored as null, and is the row's key. */
  #columns = 1;
  #rows = 0;

  constructor(file: PageFile, root: number) {
    this.#file = file;
    this.#root = root;
    this.#leaves = new TreeLevel(file, PAGE_KIND.tableLeaf);
  }

  null(): void {
    this.#types[this.#columns++] = TYPE.null;
  }

  number(value: number): void {
    if ((value | 0) === value) {
      const type = (this.#types[this.#columns++] = integerTypeOf(value | 0));
      this.#end = writeInteger(this.#bytes, this.#end, value, type);
    } else if (Number.isNaN(value)) {
      this.null();
    } else if (Number.isSafeInteger(value)) {
      this.#types[this.#columns++] = TYPE.int64;
      this.#end = this.#bytes.writeBigInt64BE(BigInt(value), this.#end);
    } else {
      this.#types[this.#columns++] = TYPE.real;
      this.#end = this.#bytes.writeDoubleBE(value, this.#end);
    }
  }

  /** A NUL, at which SQLite would end the text, and a lone surrogate become U+FFFD. */
  text(value: string): void {
    const start = this.#end;
    const room = start + value.length * MAX_BYTES_PER_UTF16_UNIT + MOST_COLUMNS * 8;
    if (room > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * room);
    const bytes = this.#bytes;
    let length = 0;
    if (value.length <= SHORT_TEXT) {
      for (; length < value.length; length++) {
        const code = value.charCodeAt(length);
        if (code === 0 || code > 0x7f) break;
        bytes[start + length] = code;
      }
    }
    if (length < value.length) {
      length = bytes.write(value.includes('\0') ? value.replaceAll('\0', '\uFFFD') : value, start);
    }
    this.#end = start + length;
    this.#types[this.#columns++] = TYPE.text + 2 * length;
  }

  endRow(): void {
    if (this.#columns > MOST_COLUMNS)
      throw new RangeError(`A row has over ${MOST_COLUMNS} columns.`);
    const bytes = this.#bytes;
    let start = VALUES_START;
    for (let column = this.#columns - 1; column >= 0; column--) {
      start = prependVarint(bytes, start, this.#types[column] ?? 0);
    }
    // The header's length counts its own one or two bytes.
    const typeBytes = VALUES_START - start;
    start = prependVarint(bytes, start, typeBytes + (typeBytes < 0x7f ? 1 : 2));

    const recordBytes = this.#end - start;
    let end = start + localBytesOf(recordBytes, this.#file.usableBytes);
    if (end < this.#end) end = bytes.writeUInt32BE(this.#overflow(end), end);
    start = prependVarint(bytes, prependVarint(bytes, start, this.#rows + 1), recordBytes);
    if (!this.#leaves.hasRoomFor(end - start)) {
      this.#leaves.turn(bytes.subarray(prependVarint(bytes, start, this.#rows), start));
    }
    this.#leaves.add(bytes, start, end);
    this.#rows++;
    this.#end = VALUES_START;
    this.#columns = 1;
  }

  finish(): void {
    this.#leaves.finish(this.#root);
  }

  /** Stores the rest of the record, and returns the first page of that. */
  #overflow(from: number): number {
    const file = this.#file;
    const first = file.numberAfter();
    const page = Buffer.allocUnsafe(file.pageBytes);
    const step = file.usableBytes - POINTER_BYTES;
    for (let at = from; at < this.#end; at += step) {
      const isLast = at + step >= this.#end;
      page.fill(0).writeUInt32BE(isLast ? 0 : file.numberAfter(file.numberAfter()));
      this.#bytes.copy(page, POINTER_BYTES, at, Math.min(at + step, this.#end));
      file.append(page);
    }
    return first;
  }
}
