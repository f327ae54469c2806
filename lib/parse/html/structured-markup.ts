import type { MicrodataItem } from '../../facts/structured-data.js';
import type { OpenElement } from './open-elements.js';
import { ATTRIBUTE, type Tag } from './tag.js';
import { MAX_EXCERPT_LENGTH, MAX_TEXT_LENGTH, tidy, type TextTape } from './text.js';

const JSON_LD = /^\s*application\/ld\+json/i;
const MAX_BLOCKS = 200;
const MAX_TOKENS = 10;
/** Items and properties together. */
const MAX_STATEMENTS = 5000;
const MAX_NESTING = 50;

const VALUE_ATTRIBUTES = new Map([
  ...['audio', 'embed', 'iframe', 'img', 'source', 'track', 'video'].map(
    (name) => [name, ATTRIBUTE.src] as const,
  ),
  ...['a', 'area', 'link'].map((name) => [name, ATTRIBUTE.href] as const),
  ['object', ATTRIBUTE.data],
  ['data', ATTRIBUTE.value],
  ['meter', ATTRIBUTE.value],
  ['time', ATTRIBUTE.datetime],
]);

function tokensOf(tag: Tag, attribute: number): string[] {
  return tag.get(attribute)?.match(/\S+/g)?.slice(0, MAX_TOKENS) ?? [];
}

/** Search engines take `content` from any element, though the standard names only meta. */
function valueInAttribute(tag: Tag): string | null {
  const attribute = VALUE_ATTRIBUTES.get(tag.type.name);
  return tag.get(ATTRIBUTE.content) ?? (attribute === undefined ? null : tag.get(attribute));
}

/** A page's JSON-LD blocks and microdata items, as they were written. */
export class StructuredMarkup {
  readonly jsonLd: string[] = [];
  readonly microdata: MicrodataItem[] = [];
  lastOffset = -1;

  readonly #bytes: Buffer;
  readonly #tape: TextTape;
  readonly #openItems: MicrodataItem[] = [];
  #script: OpenElement | null = null;
  #statementsLeft = MAX_STATEMENTS;

  constructor(bytes: Buffer, tape: TextTape) {
    this.#bytes = bytes;
    this.#tape = tape;
  }

  get isCut(): boolean {
    return this.jsonLd.length === MAX_BLOCKS || this.#statementsLeft < 0;
  }

  openScript(element: OpenElement, tag: Tag): void {
    if (!JSON_LD.test(tag.get(ATTRIBUTE.type) ?? '')) return;
    this.lastOffset = tag.offset;
    if (this.jsonLd.length < MAX_BLOCKS) this.#script = element;
  }

  readScript(element: OpenElement, start: number, end: number): void {
    if (element === this.#script) this.jsonLd.push(this.#bytes.toString(undefined, start, end));
  }

  /** An item on html or body lasts to the end of the page. */
  readRoot(tag: Tag): void {
    if (!tag.has(ATTRIBUTE.itemscope) || !this.#hasRoom()) return;
    this.microdata.push(this.#openItem(tag));
  }

  readMicrodata(element: OpenElement, tag: Tag): void {
    const isItem = tag.has(ATTRIBUTE.itemscope);
    if (isItem) this.lastOffset = tag.offset;
    if (!(isItem || tag.has(ATTRIBUTE.itemprop)) || !this.#hasRoom()) return;
    const names = tokensOf(tag, ATTRIBUTE.itemprop);
    const owner = this.#openItems.at(-1);
    if (isItem) {
      const value = this.#openItem(tag);
      element.whenClosed(() => this.#openItems.pop());
      if (names.length === 0 || owner === undefined) this.microdata.push(value);
      else owner.properties.push(...names.map((name) => ({ name, value })));
      return;
    }
    if (owner === undefined) return;
    const stated = valueInAttribute(tag);
    const value = tidy(stated ?? '', MAX_TEXT_LENGTH);
    const properties = names.map((name) => ({ name, value }));
    owner.properties.push(...properties);
    if (stated !== null) return;
    const mark = this.#tape.start(MAX_EXCERPT_LENGTH);
    element.whenClosed(() => {
      const text = this.#tape.stop(mark, MAX_EXCERPT_LENGTH);
      for (const property of properties) property.value = text;
    });
  }

  /** Once there is none, the open items are marked as having properties that were not read. */
  #hasRoom(): boolean {
    if (this.#openItems.length === MAX_NESTING) this.#statementsLeft = 0;
    if (this.#statementsLeft-- > 0) return true;
    for (const item of this.#openItems) item.hasItemref = true;
    return false;
  }

  #openItem(tag: Tag): MicrodataItem {
    const item: MicrodataItem = { types: tokensOf(tag, ATTRIBUTE.itemtype), properties: [] };
    const id = tag.get(ATTRIBUTE.itemid)?.trim();
    if (id) item.id = id;
    if (tag.lengthOf(ATTRIBUTE.itemref) > 0) item.hasItemref = true;
    this.#openItems.push(item);
    return item;
  }
}
