// A large crawl's state is longer as JSON than a string can be, so its long lists are stored apart,
// in pieces. Each piece is its length in four bytes, then a JSON array under gzip.
import { gunzipSync, gzipSync } from 'node:zlib';

const ITEMS_A_PIECE = 5000;
const LENGTH_BYTES = 4;

/** Where a list belongs in the state, and how many pieces hold it. */
export interface ListPlace {
  path: string[];
  pieces: number;
}

type Tree = Record<string, unknown>;

function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null;
}

function* framed(list: readonly unknown[]): Generator<Buffer> {
  for (let first = 0; first < list.length; first += ITEMS_A_PIECE) {
    const piece = gzipSync(JSON.stringify(list.slice(first, first + ITEMS_A_PIECE)), { level: 1 });
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(piece.length);
    yield Buffer.concat([length, piece]);
  }
}

/** `rest` is the state with an empty list in the place of each long one. The state is not changed. */
export function takeLongLists(state: unknown): {
  rest: unknown;
  places: ListPlace[];
  bytes: Buffer;
} {
  const places: ListPlace[] = [];
  const frames: Buffer[] = [];
  const path: string[] = [];
  const without = (value: unknown): unknown => {
    if (!isTree(value)) return value;
    if (Array.isArray(value) && value.length > ITEMS_A_PIECE) {
      places.push({ path: [...path], pieces: Math.ceil(value.length / ITEMS_A_PIECE) });
      for (const frame of framed(value)) frames.push(frame);
      return [];
    }
    let copy: Tree | undefined;
    for (const key of Object.keys(value)) {
      if (!isTree(value[key])) continue;
      path.push(key);
      const child = without(value[key]);
      path.pop();
      if (child === value[key]) continue;
      copy ??= Object.assign(Array.isArray(value) ? [] : {}, value);
      copy[key] = child;
    }
    return copy ?? value;
  };
  return { rest: without(state), places, bytes: Buffer.concat(frames) };
}

/** Fills the empty lists of `rest`. Throws where `bytes` are damaged. */
export function putLongListsBack(rest: unknown, places: readonly ListPlace[], bytes: Buffer): void {
  let at = 0;
  for (const { path, pieces } of places) {
    const list = path.reduce((tree, key) => (tree as Tree)[key], rest) as unknown[];
    for (let piece = 0; piece < pieces; piece++) {
      const start = at + LENGTH_BYTES;
      at = start + bytes.readUInt32BE(at);
      list.push(...(JSON.parse(gunzipSync(bytes.subarray(start, at)).toString()) as unknown[]));
    }
  }
}
