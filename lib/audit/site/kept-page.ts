import type { CrawledPage, PageVisit } from '../../facts/crawl.js';
import { directiveWith, type Canonical } from '../../facts/document.js';
import type { Exchange } from '../../facts/exchange.js';
import { KeptHtml } from './page-html.js';
import { compactRender } from './page-markup.js';
import { canonicalsInForce, type Page } from './page.js';
import { sharingIn } from './sharing.js';
import { digestStructuredData } from './structured-data/digest.js';
import type { UrlTable } from './url-table.js';

const NONE: readonly never[] = [];

/** What most pages have alike, or lack. */
type Usual = Pick<
  Page,
  | 'sources'
  | 'isGiven'
  | 'segment'
  | 'notAuditedBecause'
  | 'audited'
  | 'carriedOver'
  | 'directives'
  | 'noindex'
  | 'nofollow'
  | 'refresh'
  | 'hreflangFaults'
>;
/** What few pages have. */
type Rare = Pick<Page, 'pdf' | 'extraction' | 'render'>;
type Own = Pick<
  Page,
  | 'id'
  | 'url'
  | 'foundOn'
  | 'exchange'
  | 'html'
  | 'canonical'
  | 'canonicals'
  | 'alternates'
  | 'structuredData'
>;

const NOTHING_RARE: Rare = {};

function isPlain({ length, 0: first }: readonly Canonical[]): boolean {
  return (
    length === 1 &&
    first?.place === 'head' &&
    first.fault === null &&
    first.url !== null &&
    first.href === first.url
  );
}

/** A million of these are held at once, so each points at what it has in common with others. */
class KeptPage implements Page {
  readonly id: number;
  readonly url: string;
  readonly foundOn: string | null;
  readonly exchange: Exchange;
  readonly html: Page['html'];
  readonly canonical: string | null;
  readonly alternates: Page['alternates'];
  readonly structuredData: Page['structuredData'];
  /** Null for the one in force alone, in the head and written in full. */
  readonly #canonicals: readonly Canonical[] | null;
  readonly #usual: Usual;
  readonly #rare: Rare;

  constructor(own: Own, usual: Usual, rare: Rare) {
    this.id = own.id;
    this.url = own.url;
    this.foundOn = own.foundOn;
    this.exchange = own.exchange;
    this.html = own.html;
    this.canonical = own.canonical;
    this.alternates = own.alternates;
    this.structuredData = own.structuredData;
    this.#canonicals = isPlain(own.canonicals) ? null : own.canonicals;
    this.#usual = usual;
    this.#rare = rare;
  }

  get canonicals(): readonly Canonical[] {
    return (
      this.#canonicals ?? [
        { place: 'head', href: this.canonical, url: this.canonical, fault: null },
      ]
    );
  }

  get sources() {
    return this.#usual.sources;
  }

  get isGiven() {
    return this.#usual.isGiven;
  }

  get segment() {
    return this.#usual.segment;
  }

  get notAuditedBecause() {
    return this.#usual.notAuditedBecause;
  }

  get audited() {
    return this.#usual.audited;
  }

  get carriedOver() {
    return this.#usual.carriedOver;
  }

  get directives() {
    return this.#usual.directives;
  }

  get noindex() {
    return this.#usual.noindex;
  }

  get nofollow() {
    return this.#usual.nofollow;
  }

  get refresh() {
    return this.#usual.refresh;
  }

  get hreflangFaults() {
    return this.#usual.hreflangFaults;
  }

  get pdf() {
    return this.#rare.pdf;
  }

  get extraction() {
    return this.#rare.extraction;
  }

  get render() {
    return this.#rare.render;
  }

  unblocked(): Page {
    return new KeptPage(this, { ...this.#usual, noindex: null, nofollow: false }, this.#rare);
  }
}

function compactExchange(exchange: Exchange, url: string, urls: UrlTable): Exchange {
  const sharing = sharingIn(urls);
  if (exchange.url === url) exchange.url = url;
  exchange.contentType = sharing.recent('type', exchange.contentType);
  exchange.headers = sharing.recent('headers', exchange.headers);
  exchange.policyDirectives &&= sharing.recent('policy', exchange.policyDirectives);
  return exchange;
}

/** Parts of the visit are replaced by equal ones that other pages hold too. */
export function toPage(
  id: number,
  { url, foundOn, sources, isGiven, segment, notAuditedBecause }: CrawledPage,
  { exchange, document, carriedOver, render }: PageVisit,
  urls: UrlTable,
): Page {
  const {
    canonicals = NONE,
    directives = NONE,
    alternates = NONE,
    html,
    pdf,
    extraction,
  } = document ?? {};
  const inForce = canonicalsInForce(canonicals);
  const [canonical = null] = inForce.size === 1 ? inForce.values() : NONE;
  const own: Own = {
    id,
    url,
    foundOn,
    exchange: compactExchange(exchange, url, urls),
    html: html ? new KeptHtml(html, urls) : null,
    canonical: canonical === url ? url : canonical,
    canonicals: canonicals.length === 0 ? NONE : canonicals,
    alternates:
      alternates.length === 0
        ? NONE
        : alternates.map(({ hreflang, url: target, place }) =>
            place === undefined
              ? { hreflang, id: urls.intern(target) }
              : { hreflang, place, id: urls.intern(target) },
          ),
    structuredData: digestStructuredData(document?.structuredData, urls),
  };
  const usual: Usual = {
    sources,
    isGiven,
    segment,
    notAuditedBecause,
    audited: notAuditedBecause === null,
    carriedOver: carriedOver ?? false,
    directives,
    noindex: exchange.status === 200 ? (directiveWith('noindex', directives) ?? null) : null,
    nofollow: directiveWith('nofollow', directives) !== undefined,
    refresh: document?.refresh ?? null,
    hreflangFaults: document?.hreflangFaults ?? NONE,
  };
  const rare =
    (pdf ?? extraction ?? render)
      ? { pdf, extraction, render: render && compactRender(render, urls) }
      : NOTHING_RARE;
  return new KeptPage(own, sharingIn(urls).recent('page', usual), rare);
}
