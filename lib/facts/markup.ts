// Every list here is in page order and of bounded length. A list that would be empty, and a flag
// that would be false, is left out. A `url` is absolute, http(s) and without fragment.

/**
 * The `main` or `role=main` elements, or else the body without its header, footer and asides.
 * Navigation, dialogs and consent banners are never part of it.
 */
export interface MainContent {
  source: 'main' | 'body' | 'selector';
  words: number;
  /** How many of the words are the text of links. */
  linkedWords: number;
  /** Of the words alone, so case, punctuation and markup make no difference. */
  hash: string;
  /** A MinHash of its five-word shingles, for `parse/content/sketch.ts`. Absent without words. */
  sketch?: string;
  /** `media` is video, audio or an embedded document; `links` is five links or more. */
  holds?: ContentPart[];
  /** The distinct URLs that it links to, but for the page itself and links that turn pages. */
  items: number;
  /** The same for the same set of items. Absent without items. */
  itemsHash?: string;
}

export type ContentPart = 'image' | 'media' | 'form' | 'table' | 'links';

/** The img elements that show one URL. Those inside noscript or a template do not count. */
export interface Image {
  /** The src, or else the first srcset candidate. */
  url: string;
  /** What its srcset, and the sources of its picture, offer instead. */
  candidates?: string[];
  /** One has no alt attribute, and is neither marked as decoration, labelled, nor a 1 by 1 pixel. */
  lacksAlt?: true;
  /**
   * One in the main content reserves no space by attributes or inline style, and is neither SVG,
   * hidden nor absolutely positioned.
   */
  lacksSize?: true;
  /** All have loading=lazy. */
  isLazy?: true;
  inMain?: true;
}

/** A file that the page embeds, other than an image, script or stylesheet. */
export interface Media {
  url: string;
  /** `font` is a preloaded one. An iframe is among the page's links too. */
  kind: 'video' | 'audio' | 'source' | 'track' | 'iframe' | 'embed' | 'object' | 'poster' | 'font';
}

/** Something that an https page loads over http. */
export interface InsecureReference {
  url: string;
  /** `srcset` covers every URL of an img that has a srcset or is in a picture. */
  kind: Media['kind'] | 'script' | 'stylesheet' | 'srcset' | 'img';
}

export interface Form {
  /** Null when it is empty, and so the page itself. Forms that submit to other schemes are left out. */
  action: string | null;
  method: 'get' | 'post';
  /** The names of its text and search inputs. */
  textFields?: string[];
  /** It has role search, is inside such an element, or has an input of type search. */
  isSearch?: true;
}

export interface MalformedLink {
  /** As written, trimmed and cut to length. */
  href: string;
  text: string;
  /** Where a browser would go, when that is among the page's link targets. */
  url: string | null;
  /** `script-value`: it ends in /undefined, /null or [object Object]. */
  fault: 'unparsable' | 'scheme' | 'bare-www' | 'bare-email' | 'template' | 'script-value';
}

/** A link or resource with a file: URL. */
export interface FileReference {
  href: string;
  /** Null for a resource. */
  text: string | null;
  inCode?: true;
}

/** An a element without a real href, whose URL only a script would find. It may be external. */
export interface ScriptedLink {
  url: string;
  attribute: 'onclick' | 'routerlink' | 'data-href' | 'data-url';
}

export interface HreflangFault {
  hreflang: string;
  /** As written. */
  href: string;
  url: string | null;
  /** With `in-body` or `media`, the annotation is not among the document's alternates. */
  faults: ('empty' | 'relative' | 'scheme-relative' | 'in-body' | 'media')[];
}

export interface CharsetFault {
  problem: 'undeclared' | 'invalid-bytes' | 'utf8-declared-as-legacy';
  /** With `invalid-bytes`: how many sequences, from 1. A character cut off at the end is none. */
  invalidSequences?: number;
}

export interface Placeholder {
  kind: 'lorem-ipsum' | 'object' | 'error-dump';
  excerpt: string;
}

export type HeadElement = 'title' | 'description' | 'canonical' | 'hreflang';

/** What a page had too much of. `tree`: the elements that the user's selectors were to search. */
export type PageCut =
  | 'links'
  | 'long-urls'
  | 'metadata'
  | 'images'
  | 'media'
  | 'forms'
  | 'headings'
  | 'structured-data'
  | 'tree';

export interface MarkupFacts {
  content: MainContent;
  /** The response holds nothing but white space, or markup with no text, script or embedded thing. */
  isBlank?: true;
  /** The texts of further HTML title elements that differ from the first. */
  otherTitles?: string[];
  /** Descriptions that differ, though their lang attributes do not. Two or more. */
  rivalDescriptions?: string[];
  /** Indexes into `h1` of those that are hidden or in a dialog. */
  hiddenH1?: number[];
  /** What came after `headClosedBy` and before the head's written end. */
  pushedOutOfHead?: HeadElement[];
  /** The html element has an xml:lang, which counts as `lang` only in a page served as XML. */
  hasXmlLang?: true;
  charsetFault?: CharsetFault;
  /** The content of the viewport meta elements, joined by commas. */
  viewport?: string;
  /** A link element names an alternate for small screens. */
  hasMobileAlternate?: true;
  /** Of rel icon, shortcut icon and touch icons. */
  icons?: string[];
  /** An icon is declared as a data URL. */
  hasInlineIcon?: true;
  /** The names, in lower case, of the directives of a Content-Security-Policy in a meta element. */
  policyDirectives?: string[];
  /** og:title has text, by property or by name. */
  hasSocialTitle?: true;
  /** The first og:image with text. `url` is null unless it is written as an absolute URL. */
  socialImage?: { href: string; url: string | null };
  /** Meta rules for crawlers other than Googlebot, such as `bingbot` or `googlebot-news`. */
  otherRobots?: { agent: string; rules: string[] }[];
  images?: Image[];
  media?: Media[];
  insecure?: InsecureReference[];
  forms?: Form[];
  hasPasswordField?: true;
  malformedLinks?: MalformedLink[];
  fileReferences?: FileReference[];
  scriptedLinks?: ScriptedLink[];
  /** The next page by a link element with rel next. `HtmlFacts.next` may come from an a element. */
  nextByLinkElement?: string;
  /** The next page by a data attribute of a button. */
  nextByButton?: string;
  /** Fragments such as `page=2`, of links to this very page, that name no element on it. */
  pageFragments?: string[];
  /** The first of each kind in the visible text, outside code, pre and textarea. */
  placeholders?: Placeholder[];
  cuts?: PageCut[];
}
