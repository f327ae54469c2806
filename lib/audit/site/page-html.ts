import type { HtmlFacts } from '../../facts/document.js';
import { compactMarkup } from './page-markup.js';
import { sharingIn } from './sharing.js';
import type { Stowed, TextStore } from './text-store.js';
import type { UrlTable } from './url-table.js';

export type PageHtml = Readonly<Omit<HtmlFacts, 'ids'>>;

/** A list of one text takes more memory than most texts, so that text stands for it. */
type Texts = Stowed | string[];

const packed = (texts: string[], store: TextStore): Texts =>
  texts.length === 1 ? store.stow(texts[0] ?? '') : texts;
const unpacked = (texts: Texts, store: TextStore): string[] =>
  Array.isArray(texts) ? texts : [store.text(texts)];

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
  readonly h2: string[] | undefined;
  readonly markup: HtmlFacts['markup'];
  readonly #texts: TextStore;
  readonly #title: Stowed | null;
  readonly #descriptions: Texts;
  readonly #h1: Texts;
  readonly #usual: ReturnType<typeof usualOf>;

  constructor(html: HtmlFacts, urls: UrlTable) {
    const sharing = sharingIn(urls);
    const texts = (this.#texts = sharing.texts);
    this.#title = html.title && texts.stow(html.title);
    this.h2 = sharing.recent('h2', html.h2);
    this.markup = html.markup && compactMarkup(html.markup, urls);
    this.#descriptions = packed(html.descriptions, texts);
    this.#h1 = packed(html.h1, texts);
    this.#usual = sharing.recent('html', usualOf(html));
  }

  get title() {
    return this.#title === null ? null : this.#texts.text(this.#title);
  }

  get descriptions() {
    return unpacked(this.#descriptions, this.#texts);
  }

  get h1() {
    return unpacked(this.#h1, this.#texts);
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
