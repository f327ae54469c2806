import type { FileBytes } from '../source.js';
import { geometryOf, HEADER_BYTES, type Geometry } from './format.js';

/** With the code and the words that SQLite has for the same. */
export function malformed(): Error {
  return Object.assign(new Error('database disk image is malformed'), { code: 'SQLITE_CORRUPT' });
}

/** Reads the pages of a database file that nothing writes to. */
export class PageReader {
  readonly geometry: Geometry;
  #file: FileBytes | null;

  constructor(file: FileBytes) {
    this.#file = file;
    const header = Buffer.alloc(HEADER_BYTES);
    file.read(header, 0);
    const geometry = geometryOf(header);
    this.geometry = { ...geometry, pageCount: Math.floor(file.size / geometry.pageBytes) };
  }

  /** Fills `into` with this page and those after it. Returns how many there were. */
  read(number: number, into: Buffer): number {
    if (this.#file === null) throw new Error('The database is closed.');
    const { pageBytes, pageCount } = this.geometry;
    if (number < 2 || number > pageCount) throw malformed();
    const bytes = this.#file.read(into, (number - 1) * pageBytes);
    if (bytes < pageBytes) throw malformed();
    return Math.floor(bytes / pageBytes);
  }

  close(): void {
    this.#file?.close();
    this.#file = null;
  }
}
