// SQLite's file format, as https://www.sqlite.org/fileformat2.html fixes it. Whole tables are
// written and read in that format, since a value's way through libsql costs more than all the rest.

export const HEADER_BYTES = 100;
export const HEADER = {
  pageSize: 16,
  reserved: 20,
  pageCount: 28,
  userVersion: 60,
  applicationId: 68,
};

export const PAGE_KIND = { indexBranch: 2, tableBranch: 5, indexLeaf: 10, tableLeaf: 13 };
export const PAGE = { cellCount: 3, contentStart: 5, lastChild: 8, leafCells: 8, branchCells: 12 };
export const POINTER_BYTES = 4;

/** The serial types of a record's values. Texts and blobs follow, by length. */
export const TYPE = { null: 0, int48: 5, int64: 6, real: 7, zero: 8, one: 9, blob: 12, text: 13 };
/** By serial type. */
export const VALUE_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];

export interface Geometry {
  pageBytes: number;
  /** Without what an extension has reserved at the end of each page. */
  usableBytes: number;
  pageCount: number;
}

export function geometryOf(header: Buffer): Geometry {
  const stored = header.readUInt16BE(HEADER.pageSize);
  const pageBytes = stored === 1 ? 65_536 : stored;
  const usableBytes = pageBytes - header.readUInt8(HEADER.reserved);
  return { pageBytes, usableBytes, pageCount: header.readUInt32BE(HEADER.pageCount) };
}

/** How much of a table's record stays in its leaf. The rest goes to a chain of overflow pages. */
export function localBytesOf(recordBytes: number, usableBytes: number): number {
  const most = usableBytes - 35;
  if (recordBytes <= most) return recordBytes;
  const least = Math.floor(((usableBytes - 12) * 32) / 255) - 23;
  const filling = least + ((recordBytes - least) % (usableBytes - POINTER_BYTES));
  return filling <= most ? filling : least;
}

/** Writes a varint below 2³² so that it ends before `end`, and returns where it starts. */
export function prependVarint(bytes: Uint8Array, end: number, value: number): number {
  let at = end - 1;
  bytes[at] = value & 0x7f;
  for (let rest = value >>> 7; rest > 0; rest >>>= 7) bytes[--at] = 0x80 | (rest & 0x7f);
  return at;
}

/** The smallest serial type for a 32-bit integer. */
export function integerTypeOf(value: number): number {
  if (value === 0 || value === 1) return TYPE.zero + value;
  const size = value < 0 ? ~value : value;
  if (size < 0x8000) return size < 0x80 ? 1 : 2;
  return size < 0x80_0000 ? 3 : 4;
}

/** Returns where the integer ends. */
export function writeInteger(
  bytes: Uint8Array,
  start: number,
  value: number,
  type: number,
): number {
  if (type >= TYPE.zero) return start;
  for (let at = start + type - 1, rest = value; at >= start; at--, rest >>= 8) bytes[at] = rest;
  return start + type;
}
