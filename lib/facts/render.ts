import type { DocumentFacts, HtmlFacts } from './document.js';

/** `data` is a fetch or an XHR. */
export type RequestKind = 'script' | 'stylesheet' | 'font' | 'data';

export interface PageRequest {
  url: string;
  kind: RequestKind;
}

export interface FailedRequest extends PageRequest {
  status: number | null;
  /** Chromium's name for a network or CORS failure. */
  error: string | null;
}

/** `setting` is a pattern or a denied domain, and `scope` is `external: false`. */
export type BlockReason = 'setting' | 'tracker' | 'scope' | 'guard' | 'throttled';

/** A script or data request that went unanswered because of the crawler. Says nothing about the site. */
export interface BlockedRequest extends PageRequest {
  by: BlockReason;
}

export interface ScriptError {
  /** Its first line. */
  message: string;
  /** Null for one that is written into the page. */
  script: string | null;
}

/** What the page says before any script has run. */
export interface SourceFacts
  extends
    Pick<HtmlFacts, 'title' | 'descriptions' | 'h1' | 'lang' | 'looksLikeAppShell'>,
    Pick<DocumentFacts, 'canonicals' | 'alternates' | 'directives'> {
  /** Of the main content. */
  words: number;
  /** The distinct URLs that it links to. */
  links: number;
}

/** Each list is sorted and of bounded length, and left out when empty. */
export interface RenderedFacts {
  outcome: 'rendered';
  source: SourceFacts;
  /** The words of the main content that are nowhere in the source, but for those of widgets. */
  addedWords: number;
  /** The source's noindex is among the document's directives all the same. */
  isNoindexRemoved?: true;
  /** The wait ran out before the page was quiet, or before the selector matched. */
  isUnsettled?: true;
  errors?: ScriptError[];
  /** Internal ones that failed in two renderings. */
  failures?: FailedRequest[];
  /** Internal scripts and data. */
  requests?: PageRequest[];
  blocked?: BlockedRequest[];
  /** Fragments that begin with `/` or `!`, of links to this very page. */
  routes?: string[];
}

export type RenderFailure = 'timed-out' | 'crashed' | 'too-large';

/** Unless the outcome is `rendered`, the visit's document is that of the source. */
export type RenderFacts =
  RenderedFacts | { outcome: 'redirected'; redirectTo: string } | { outcome: RenderFailure };

/** What a summary says of a rendered run. */
export interface RenderSummary {
  /** The terms that the user accepted. */
  acceptedTerms: string;
  viewport: 'mobile' | 'desktop';
  pagesRendered: number;
  /** They are judged by their source. */
  pagesFailed: number;
  /** They are judged as they stood when the wait ran out. */
  pagesUnsettled: number;
}

/** What a user accepts before a JavaScript crawl. */
export const RENDER_TERMS =
  'I may crawl this site, and I bear the cost of whatever its scripts trigger, such as analytics hits, ad impressions and calls to paid services.';
