import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { geometryOf, HEADER_BYTES, type Geometry } from './format.js';

/** With the code and the words that SQLite has for the same. */
export function malformed(): Error {
  return Object.assign(new Error('database disk image is malformed'), { code: 'SQLITE_CORRUPT' });
}

/** Reads the pages of a database file that nothing writes to. */
export class PageReader {
  readonly geometry: Geometry;
  #descriptor: number | null;

  constructor(path: string) {
    this.#descriptor = openSync(path, 'r');
    const header = Buffer.alloc(HEADER_BYTES);
    readSync(this.#descriptor, header);
    const geometry = geometryOf(header);
    const pageCount = Math.floor(fstatSync(this.#descriptor).size / geometry.pageBytes);
    this.geometry = { ...geometry, pageCount };
  }

  /** Fills `into` with this page and those after it. Returns how many there were. */
  read(number: number, into: Buffer): number {
    if (this.#descriptor === null) throw new Error('The database is closed.');
    const { pageBytes, pageCount } = this.geometry;
    if (number < 2 || number > pageCount) throw malformed();
    const bytes = readSync(this.#descriptor, into, 0, into.length, (number - 1) * pageBytes);
    if (bytes < pageBytes) throw malformed();
    return Math.floor(bytes / pageBytes);
  }

  close(): void {
    if (this.#descriptor !== null) closeSync(this.#descriptor);
    this.#descriptor = null;
  }
}
