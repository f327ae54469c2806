import type { Link, LinkRegion } from '../../facts/document.js';
import { relTokens } from '../link-relations.js';
import { ARIA_HIDDEN, HIDDEN, IN_CODE } from './context.js';
import type { Metadata } from './metadata.js';
import type { OpenElement } from './open-elements.js';
import { MAX_URLS_A_PAGE } from './resolver.js';
import { ATTRIBUTE, type Tag } from './tag.js';
import { MAX_LINK_TEXT_LENGTH, tidy, type TextTape } from './text.js';

export interface WrittenLink {
  href: string;
  /** Its target, once the page's base is known. */
  url: string | null;
  element: Link['element'];
  text: string;
  region: LinkRegion;
  rel: string[] | null;
  offset: number;
  context: number;
  isButton: boolean;
  /** It, or something within it, has a label or title. */
  isLabelled: boolean;
}

const BUTTON_ROLE = /^\s*(?:button|tab)(?:\s|$)/i;

function isButton(tag: Tag): boolean {
  if (tag.has(ATTRIBUTE['data-toggle']) || tag.has(ATTRIBUTE['data-bs-toggle'])) return true;
  return tag.has(ATTRIBUTE.role) && BUTTON_ROLE.test(tag.get(ATTRIBUTE.role) ?? '');
}

export function isLabelled(tag: Tag): boolean {
  return (
    tag.lengthOf(ATTRIBUTE.title) > 0 ||
    tag.lengthOf(ATTRIBUTE['aria-label']) > 0 ||
    tag.lengthOf(ATTRIBUTE['aria-labelledby']) > 0
  );
}

export function addTraits(link: Link, written: WrittenLink): void {
  if (link.text === '' && link.element === 'a' && !written.isLabelled) link.isUnnamed = true;
  if (written.context & (HIDDEN | ARIA_HIDDEN)) link.isHidden = true;
  if (written.isButton) link.isButton = true;
  if (written.context & IN_CODE) link.inCode = true;
}

interface OpenLink {
  link: WrittenLink;
  textMark: number;
}

/** A page's links and their text. Each written link counts once, though a browser may split it. */
export class WrittenLinks {
  readonly all: WrittenLink[] = [];
  isCut = false;

  readonly #tape: TextTape;
  readonly #metadata: Metadata;
  #open: OpenLink | null = null;
  readonly #openOutside: (OpenLink | null)[] = [];

  constructor(tape: TextTape, metadata: Metadata) {
    this.#metadata = metadata;
    this.#tape = tape;
  }

  openAnchor(element: OpenElement, tag: Tag): void {
    this.endAnchor();
    const link = this.#add(tag.peek(ATTRIBUTE.href), 'a', element, tag);
    if (link !== null) this.#open = { link, textMark: this.#tape.start(MAX_LINK_TEXT_LENGTH) };
  }

  endAnchor(): void {
    if (this.#open === null) return;
    this.#open.link.text = this.#tape.stopAndPeek(this.#open.textMark, MAX_LINK_TEXT_LENGTH);
    this.#open = null;
  }

  /** A label on something within a link names the link. */
  readLabel(tag: Tag): void {
    if (this.#open !== null && isLabelled(tag)) this.#open.link.isLabelled = true;
  }

  /** A link can be within another only when a table cell or the like is between them. */
  enterShelter(): void {
    this.#openOutside.push(this.#open);
    this.#open = null;
  }

  leaveShelter(): void {
    this.endAnchor();
    this.#open = this.#openOutside.pop() ?? null;
  }

  openSvgAnchor(element: OpenElement, tag: Tag): void {
    const href = tag.get(ATTRIBUTE.href) ?? tag.get(ATTRIBUTE['xlink:href']);
    const link = this.#add(href, 'a', element, tag);
    if (link === null) return;
    const mark = this.#tape.start(MAX_LINK_TEXT_LENGTH);
    element.whenClosed(() => (link.text = this.#tape.stop(mark, MAX_LINK_TEXT_LENGTH)));
  }

  addArea(element: OpenElement, tag: Tag): void {
    const link = this.#add(tag.get(ATTRIBUTE.href), 'a', element, tag);
    if (link !== null) link.text = tidy(tag.get(ATTRIBUTE.alt) ?? '', MAX_LINK_TEXT_LENGTH);
  }

  addFrame(element: OpenElement, tag: Tag): void {
    const src = tag.get(ATTRIBUTE.src);
    const showsSrcdoc = element.type.name === 'iframe' && tag.has(ATTRIBUTE.srcdoc);
    if (src?.trim() && !showsSrcdoc) this.#add(src, 'frame', element, tag);
  }

  #add(
    href: string | null,
    element: Link['element'],
    { region, context }: OpenElement,
    tag: Tag,
  ): WrittenLink | null {
    if (href === null) return null;
    this.isCut = this.all.length === MAX_URLS_A_PAGE;
    if (this.isCut) return null;
    const rel =
      element === 'a' && tag.has(ATTRIBUTE.rel) ? relTokens(tag.get(ATTRIBUTE.rel)) : null;
    const link = {
      href,
      url: null,
      element,
      text: '',
      region,
      rel,
      offset: tag.offset,
      context,
      isButton: isButton(tag),
      isLabelled: tag.isTelling && isLabelled(tag),
    };
    this.all.push(link);
    if (rel !== null) this.#metadata.readSeries(rel, href);
    return link;
  }
}
