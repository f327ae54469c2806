import { decodeXML } from 'entities/decode';
import type { SitemapEntry } from '../../facts/sitemap.js';
import type { Dialect } from './dialects.js';
import { excerpt } from './excerpt.js';
import {
  addEntry,
  addInvalidEntry,
  emptyListing,
  httpUrlOf,
  isAbsolute,
  isFull,
  type Listing,
} from './listing.js';
import { attributesOf, localNameOf, prefixOf, tokensOf, type StartTag } from './tokens.js';

export interface XmlSitemap {
  xml: string;
  url: string;
  dialect: Dialect;
  root: StartTag;
  /** Where it is not, an end tag may be missing, and an entry's own tags overrule the nesting. */
  wellFormed: boolean;
}

interface Draft {
  fields: Map<string, string>;
  alternates: { hreflang: string; href: string }[];
  base: string | null;
  atomLink: { href: string; base: string | null; isPage: boolean } | null;
}

/** A child of the entry, read up to its end tag. */
interface Child {
  name: string;
  /** How many elements of that name are open. */
  depth: number;
  /** Where its text goes; null for an element that is passed over. */
  field: string | null;
  text: string;
}

const NEWS_NAMESPACE = /\/schemas\/sitemap-news\//;

export function readXmlEntries(sitemap: XmlSitemap): Listing & { isNews: boolean } {
  const reader = new EntryReader(sitemap);
  for (const token of tokensOf(sitemap.xml.slice(sitemap.root.offset))) {
    if (reader.isFull) break;
    if (token.kind === 'start') reader.open(token);
    else if (token.kind === 'end') reader.close(token.name);
    else if (token.kind === 'text' || token.kind === 'cdata') reader.text(token.raw, token.kind);
  }
  return reader.finish();
}

function baseOf(attributes: Map<string, string>, inherited: string | null): string | null {
  const declared = attributes.get('xml:base');
  return declared === undefined ? inherited : httpUrlOf(declared, inherited);
}

class EntryReader {
  readonly #sitemap: XmlSitemap;
  readonly #listing = emptyListing();
  readonly #ownPrefixes: Set<string>;
  readonly #base: string | null;
  #isNews = false;
  #draft: Draft | null = null;
  #child: Child | null = null;

  constructor(sitemap: XmlSitemap) {
    this.#sitemap = sitemap;
    this.#ownPrefixes = new Set(['', prefixOf(sitemap.root.name)]);
    this.#base = baseOf(attributesOf(sitemap.root), sitemap.url);
  }

  get isFull(): boolean {
    return isFull(this.#listing);
  }

  open(tag: StartTag): void {
    if (tag.attributes.includes('xmlns')) this.#noteNamespaces(tag);
    const name = this.#plainName(tag.name);
    const isEntry = name === this.#sitemap.dialect.entry;
    if (this.#child !== null) {
      const lacksEndTag = !this.#sitemap.wellFormed && (isEntry || this.#child.field !== null);
      if (!lacksEndTag) {
        if (tag.name === this.#child.name && !tag.selfClosing) this.#child.depth++;
        return;
      }
      this.#endChild();
    }
    if (isEntry) {
      this.#endEntry();
      const base = baseOf(attributesOf(tag), this.#base);
      this.#draft = { fields: new Map(), alternates: [], base, atomLink: null };
      if (tag.selfClosing) this.#endEntry();
    } else if (this.#draft !== null) {
      this.#openChild(tag, name, this.#draft);
    }
  }

  close(tagName: string): void {
    const isEntry = this.#plainName(tagName) === this.#sitemap.dialect.entry;
    if (this.#child !== null) {
      const ends =
        tagName === this.#child.name
          ? --this.#child.depth === 0
          : !this.#sitemap.wellFormed && (isEntry || this.#child.field !== null);
      if (!ends) return;
      this.#endChild();
    }
    if (isEntry) this.#endEntry();
  }

  text(raw: string, kind: 'text' | 'cdata'): void {
    if (this.#child === null || this.#child.field === null) return;
    this.#child.text += kind === 'text' ? decodeXML(raw) : raw;
  }

  /** An entry in which the file ends counts only if its address was read to the end. */
  finish(): Listing & { isNews: boolean } {
    if (this.#draft !== null && this.#addressOf(this.#draft) !== '') this.#endEntry();
    return { ...this.#listing, isNews: this.#isNews };
  }

  #noteNamespaces(tag: StartTag): void {
    for (const [name, value] of attributesOf(tag)) {
      if (!name.startsWith('xmlns')) continue;
      if (NEWS_NAMESPACE.test(value)) this.#isNews = true;
      if (this.#sitemap.dialect.namespace.test(value)) this.#ownPrefixes.add(localNameOf(name));
    }
  }

  /** An extension keeps its prefix, so that image:loc is never taken for loc. */
  #plainName(name: string): string {
    return this.#ownPrefixes.has(prefixOf(name)) ? localNameOf(name) : name;
  }

  #openChild(tag: StartTag, name: string, draft: Draft): void {
    if (localNameOf(name) === 'link' && tag.attributes.includes('href')) {
      this.#noteLink(attributesOf(tag), name, draft);
    } else if (!tag.selfClosing) {
      const { address, date } = this.#sitemap.dialect;
      const isOpaqueId =
        name === 'guid' && attributesOf(tag).get('isPermaLink')?.toLowerCase() === 'false';
      const isField = (address.includes(name) || date.includes(name)) && !isOpaqueId;
      this.#child = { name: tag.name, depth: 1, field: isField ? name : null, text: '' };
    }
  }

  #noteLink(attributes: Map<string, string>, name: string, draft: Draft): void {
    const href = attributes.get('href') ?? '';
    if ((attributes.get('rel') ?? 'alternate').toLowerCase() !== 'alternate') return;
    const { format } = this.#sitemap.dialect;
    if (format === 'atom' && name === 'link' && href !== '') {
      const isPage = /html/i.test(attributes.get('type') ?? 'text/html');
      if (draft.atomLink === null || (isPage && !draft.atomLink.isPage)) {
        draft.atomLink = { href, base: baseOf(attributes, draft.base), isPage };
      }
    } else if (format === 'urlset') {
      const hreflang = attributes.get('hreflang');
      if (hreflang) draft.alternates.push({ hreflang: excerpt(hreflang), href: href.trim() });
    }
  }

  #endChild(): void {
    const { field = null, text = '' } = this.#child ?? {};
    if (field !== null && !this.#draft?.fields.get(field)) {
      this.#draft?.fields.set(field, text.trim());
    }
    this.#child = null;
  }

  #addressOf(draft: Draft): string {
    return draft.atomLink?.href ?? firstFilled(draft, this.#sitemap.dialect.address);
  }

  #endEntry(): void {
    const draft = this.#draft;
    if (draft === null) return;
    this.#draft = null;
    const address = this.#addressOf(draft);
    // Of these formats, only Atom allows a relative address.
    const url = httpUrlOf(address, draft.atomLink?.base);
    if (url === null) {
      addInvalidEntry(this.#listing, address);
      return;
    }
    const entry: SitemapEntry = { url };
    const lastmod = firstFilled(draft, this.#sitemap.dialect.date);
    if (lastmod !== '') entry.lastmod = excerpt(lastmod);
    const alternates = alternatesOf(draft, url);
    if (alternates.length > 0) entry.alternates = alternates;
    addEntry(this.#listing, entry, address);
  }
}

function alternatesOf(draft: Draft, entryUrl: string): NonNullable<SitemapEntry['alternates']> {
  return draft.alternates.flatMap(({ hreflang, href }) => {
    const url = href === '' ? entryUrl : httpUrlOf(href, draft.base);
    if (url === null) return [];
    return isAbsolute(href) ? { hreflang, url } : { hreflang, url, href: excerpt(href) };
  });
}

function firstFilled({ fields }: Draft, names: string[]): string {
  return names.map((name) => fields.get(name)).find(Boolean) ?? '';
}
