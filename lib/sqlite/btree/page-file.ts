import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { geometryOf, HEADER, HEADER_BYTES } from './format.js';

const PAGES_A_WRITE = 64;
/** SQLite takes its locks on the page at this offset, and keeps nothing there. */
const LOCK_OFFSET = 2 ** 30;

/** A database file that grows by whole pages. No connection may use it meanwhile. */
export class PageFile {
  readonly pageBytes: number;
  readonly usableBytes: number;
  readonly #descriptor: number;
  readonly #waiting: Buffer;
  #written: number;
  #count: number;

  constructor(path: string) {
    this.#descriptor = openSync(path, 'r+');
    const header = Buffer.alloc(HEADER_BYTES);
    readSync(this.#descriptor, header);
    const { pageBytes, usableBytes, pageCount } = geometryOf(header);
    this.pageBytes = pageBytes;
    this.usableBytes = usableBytes;
    this.#written = this.#count = pageCount;
    this.#waiting = Buffer.allocUnsafe(PAGES_A_WRITE * pageBytes);
  }

  /** The number of the page that is appended after this one. By default, of the next. */
  numberAfter(number = this.#count): number {
    return number * this.pageBytes === LOCK_OFFSET ? number + 2 : number + 1;
  }

  /** Returns the page's number. */
  append(page: Uint8Array): number {
    const number = this.numberAfter();
    if (number > this.#count + 1 || this.#count - this.#written === PAGES_A_WRITE) {
      this.#flush();
      this.#written = number - 1;
    }
    this.#waiting.set(page, (number - 1 - this.#written) * this.pageBytes);
    return (this.#count = number);
  }

  /** For a page that the file had when it was opened. */
  replace(number: number, page: Uint8Array): void {
    this.#write(page, (number - 1) * this.pageBytes);
  }

  finish(): void {
    this.#flush();
    const count = Buffer.alloc(4);
    count.writeUInt32BE(this.#count);
    this.#write(count, HEADER.pageCount);
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #flush(): void {
    const bytes = (this.#count - this.#written) * this.pageBytes;
    this.#write(this.#waiting.subarray(0, bytes), this.#written * this.pageBytes);
    this.#written = this.#count;
  }

  /** A disk that fills up takes a part first, and fails only at the next write. */
  #write(bytes: Uint8Array, offset: number): void {
    for (let done = 0; done < bytes.length;) {
      done += writeSync(this.#descriptor, bytes, done, bytes.length - done, offset + done);
    }
  }
}
