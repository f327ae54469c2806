import { hasOverlongHost, isHttpUrl } from '../../scope/url.js';
import { KnownReferences, type Resolved } from './known-references.js';
import { QueryEncoder } from './query-encoding.js';

// Each URL repeats the base, so a long base and many short links could otherwise fill the memory.
const MAX_URL_CHARACTERS_A_PAGE = 50_000_000;
/** A page of 10 MiB has room for a million, each of which becomes a URL of the crawl. */
export const MAX_URLS_A_PAGE = 250_000;
// Servers refuse longer ones, and V8 hashes them by length alone, which makes a Map quadratic.
const MAX_URL_LENGTH = 16_000;

const HAS_SPACE = /\s/;

let pagesBegun = 0;

/** Resolves a page's references as a browser does, each distinct one once. */
export class Resolver {
  readonly base: string;
  metOverlongUrl = false;
  readonly #page = ++pagesBegun;
  readonly #queries: QueryEncoder;
  readonly #known: KnownReferences;
  #references = 0;
  #charactersLeft = MAX_URL_CHARACTERS_A_PAGE;

  constructor(pageUrl: string, baseHref: string | null, encoding: string) {
    this.#queries = new QueryEncoder(encoding);
    const base = baseHref === null ? null : this.#parse(withoutFragment(baseHref), pageUrl);
    this.base = base === null || /^(?:data|javascript):/.test(base) ? pageUrl : base;
    this.#known = new KnownReferences(this.base, encoding);
  }

  /** Absolute and without fragment, in any scheme. Null when the reference is no URL. */
  resolve(href: string): string | null {
    return this.#find(href)?.url ?? null;
  }

  /** The page has too many URLs, so null no longer means that a reference is bad. */
  hasGivenUp(): boolean {
    return this.#charactersLeft < 0;
  }

  resolveHttp(href: string | null): string | null {
    const found = href === null ? null : this.#find(href);
    if (found?.isHttp !== true || found.url === null) return null;
    if (found.url.length <= MAX_URL_LENGTH) return found.url;
    this.metOverlongUrl = true;
    return null;
  }

  #find(href: string): Resolved | null {
    const reference = withoutFragment(href);
    let found = this.#known.get(reference);
    if (found?.page === this.#page) return found;
    this.#charactersLeft -= this.base.length + reference.length;
    if (this.#references++ === MAX_URLS_A_PAGE) this.#charactersLeft = -1;
    if (this.#charactersLeft < 0) return null;
    if (found === undefined) {
      const url = this.#parse(reference, this.base);
      this.#known.set(
        reference,
        (found = { url, isHttp: url !== null && isHttpUrl(url), page: 0 }),
      );
    }
    found.page = this.#page;
    return found;
  }

  #parse(reference: string, base: string): string | null {
    if (hasOverlongHost(reference)) return null;
    const url = URL.parse(this.#queries.encode(reference), base)?.href ?? null;
    return url?.endsWith('#') ? url.slice(0, -1) : url;
  }
}

/** Keeps the `#` itself where dropping it would leave a space at the end, to be trimmed away. */
function withoutFragment(href: string): string {
  const hash = href.indexOf('#');
  if (hash === -1) return href;
  return href.slice(0, hash > 0 && href.charCodeAt(hash - 1) <= 0x20 ? hash + 1 : hash);
}

/** As written, less the white space that a browser drops. Undefined without a `#`. */
export function fragmentOf(href: string): string | undefined {
  const hash = href.indexOf('#');
  if (hash === -1) return undefined;
  const fragment = href.slice(hash + 1);
  return HAS_SPACE.test(fragment) ? fragment.replace(/[\t\n\r]/g, '').trimEnd() : fragment;
}
