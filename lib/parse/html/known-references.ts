// A site's pages repeat each other's links, and parsing a URL costs many times a look-up.

import { keptCopyOf } from '../../scope/url.js';

const CAPACITY = 10_000;
const MAX_REMEMBERED_LENGTH = 300;
const SLASH = 0x2f;
const ABSOLUTE = /^https?:\/\//;
/** Without a colon it has no scheme, and it replaces the last segment of the base and its query. */
const PATH_RELATIVE = /^[\w.][^:]*$/;
const ROOT_AND_FOLDER = /^(https?:\/\/[^/]+)[^?#]*\//;

export interface Resolved {
  url: string | null;
  isHttp: boolean;
  /** The number of the last page that had the reference. */
  page: number;
}

type Table = Map<string, Resolved>;

/** By the part of the base that decides what a reference means. */
const tables = new Map<string, Table>();
let size = 0;

function tableOf(part: string | undefined): Table | undefined {
  if (part === undefined) return undefined;
  let table = tables.get(part);
  if (table === undefined) {
    tables.set(keptCopyOf(part), (table = new Map<string, Resolved>()));
    size += 1;
  }
  return table;
}

/** What the references against one serialised base lead to, shared with other pages where that is safe. */
export class KnownReferences {
  readonly #own: Table = new Map();
  readonly #absolute: Table | undefined;
  readonly #ofRoot: Table | undefined;
  readonly #ofFolder: Table | undefined;
  readonly #isUnicode: boolean;

  /** Nothing is forgotten during a page, so what it finds does not depend on the pages before. */
  constructor(base: string, encoding: string) {
    if (size >= CAPACITY) {
      tables.clear();
      size = 0;
    }
    const parts = base.length > MAX_REMEMBERED_LENGTH ? null : ROOT_AND_FOLDER.exec(base);
    this.#absolute = tableOf('');
    this.#ofFolder = tableOf(parts?.[0]);
    this.#ofRoot = tableOf(parts?.[1]);
    this.#isUnicode = encoding.startsWith('utf-');
  }

  get(reference: string): Resolved | undefined {
    return this.#sharedTableFor(reference)?.get(reference) ?? this.#own.get(reference);
  }

  set(reference: string, resolved: Resolved): void {
    const { url } = resolved;
    const table = size < CAPACITY ? this.#sharedTableFor(reference) : undefined;
    if (table === undefined || url === null) return void this.#own.set(reference, resolved);
    size += 1;
    // Never the reference itself, which may be a slice that keeps its whole page in memory.
    table.set(keptCopyOf(reference), resolved);
  }

  #sharedTableFor(reference: string): Table | undefined {
    if (reference.length > MAX_REMEMBERED_LENGTH) return undefined;
    // A query is written in its page's encoding.
    if (!this.#isUnicode && reference.includes('?')) return undefined;
    if (reference.charCodeAt(0) === SLASH) return this.#ofRoot;
    if (ABSOLUTE.test(reference)) return this.#absolute;
    return PATH_RELATIVE.test(reference) ? this.#ofFolder : undefined;
  }
}
