// A site's pages repeat each other's links, and parsing a URL costs many times a look-up.

import { keptCopyOf } from '../../scope/url.js';

const CAPACITY = 10_000;
const MAX_REMEMBERED_LENGTH = 300;
const ABSOLUTE = /^https?:\/\//;
/** Without a colon it has no scheme, and it replaces the last segment of the base and its query. */
const PATH_RELATIVE = /^[\w.][^:]*$/;
const ROOT_AND_FOLDER = /^(https?:\/\/[^/]+)[^?#]*\//;

/** By the part of the base that decides what a reference means. */
const urlsByBase = new Map<string, Map<string, string>>();
let size = 0;

/** Parses references against one serialised base, sharing the answers with other pages. */
export class KnownReferences {
  readonly #base: string;
  readonly #root: string | undefined;
  readonly #folder: string | undefined;

  constructor(base: string) {
    this.#base = base;
    const parts = base.length > MAX_REMEMBERED_LENGTH ? null : ROOT_AND_FOLDER.exec(base);
    this.#folder = parts?.[0];
    this.#root = parts?.[1];
  }

  parse(reference: string): string | null {
    const part = this.#decidingPartFor(reference);
    const known = part === undefined ? undefined : urlsByBase.get(part)?.get(reference);
    if (known !== undefined) return known;
    const url = URL.parse(reference, this.#base)?.href ?? null;
    if (url !== null && part !== undefined) remember(part, reference, url);
    return url;
  }

  #decidingPartFor(reference: string): string | undefined {
    if (reference.length > MAX_REMEMBERED_LENGTH) return undefined;
    if (reference.startsWith('/')) return this.#root;
    if (ABSOLUTE.test(reference)) return '';
    return PATH_RELATIVE.test(reference) ? this.#folder : undefined;
  }
}

function remember(part: string, reference: string, url: string): void {
  if (size === CAPACITY) {
    urlsByBase.clear();
    size = 0;
  }
  size += 1;
  let urls = urlsByBase.get(part);
  if (urls === undefined) urlsByBase.set(part, (urls = new Map<string, string>()));
  // Never the reference itself, which may be a slice that keeps its whole page in memory.
  const isEnding = reference !== '' && url.endsWith(reference);
  urls.set(isEnding ? url.slice(-reference.length) : keptCopyOf(reference), url);
}
