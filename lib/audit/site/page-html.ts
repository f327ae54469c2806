import type { HtmlFacts } from '../../facts/document.js';
import { compactMarkup } from './page-markup.js';
import { sharingIn } from './sharing.js';
import type { UrlTable } from './url-table.js';

export type PageHtml = Readonly<Omit<HtmlFacts, 'ids'>>;

/** A list of one text takes more memory than most texts, so that text stands for it. */
type Texts = string | string[];

const packed = (texts: string[]): Texts => (texts.length === 1 ? (texts[0] ?? texts) : texts);
const unpacked = (texts: Texts): string[] => (typeof texts === 'string' ? [texts] : texts);

function usualOf(html: PageHtml) {
  const {
    encoding,
    hasAriaH1,
    lang,
    isSnippet,
    isFrameset,
    looksLikeAppShell,
    headClosedBy,
    next,
    prev,
    pastIndexLimit,
  } = html;
  return {
    encoding,
    hasAriaH1,
    lang,
    isSnippet,
    isFrameset,
    looksLikeAppShell,
    headClosedBy,
    next,
    prev,
    pastIndexLimit,
  };
}

/** Holds what is the page's own, and points at what most pages have alike. It cannot be spread. */
export class KeptHtml implements PageHtml {
  readonly title: string | null;
  readonly h2: string[] | undefined;
  readonly markup: HtmlFacts['markup'];
  readonly #descriptions: Texts;
  readonly #h1: Texts;
  readonly #usual: ReturnType<typeof usualOf>;

  constructor(html: HtmlFacts, urls: UrlTable) {
    const sharing = sharingIn(urls);
    this.title = html.title;
    this.h2 = sharing.recent('h2', html.h2);
    this.markup = html.markup && compactMarkup(html.markup, urls);
    this.#descriptions = packed(html.descriptions);
    this.#h1 = packed(html.h1);
    this.#usual = sharing.recent('html', usualOf(html));
  }

  get descriptions() {
    return unpacked(this.#descriptions);
  }

  get h1() {
    return unpacked(this.#h1);
  }

  get encoding() {
    return this.#usual.encoding;
  }

  get hasAriaH1() {
    return this.#usual.hasAriaH1;
  }

  get lang() {
    return this.#usual.lang;
  }

  get isSnippet() {
    return this.#usual.isSnippet;
  }

  get isFrameset() {
    return this.#usual.isFrameset;
  }

  get looksLikeAppShell() {
    return this.#usual.looksLikeAppShell;
  }

  get headClosedBy() {
    return this.#usual.headClosedBy;
  }

  get next() {
    return this.#usual.next;
  }

  get prev() {
    return this.#usual.prev;
  }

  get pastIndexLimit() {
    return this.#usual.pastIndexLimit;
  }
}

/** The same facts as a plain object. */
export function spreadable(html: PageHtml): PageHtml {
  const { title, descriptions, h1, h2, markup } = html;
  return { ...usualOf(html), title, descriptions, h1, h2, markup };
}
