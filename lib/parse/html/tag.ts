import { decodeHTMLAttribute } from 'entities/decode';
import {
  DOUBLE_QUOTE,
  EQUALS,
  GREATER_THAN,
  isSpace,
  SINGLE_QUOTE,
  SLASH,
  SPACE,
} from './bytes.js';
import { KNOWN_TYPES, typeNamed, type ElementType } from './element-types.js';
import { END, NameTrie, ROW_BITS, START } from './name-trie.js';

/** These say something on an element of any type. */
const TELLING = [
  'aria-hidden',
  'aria-label',
  'aria-labelledby',
  'hidden',
  'id',
  'itemprop',
  'itemscope',
  'role',
  'style',
  'title',
] as const;

const OTHERS = [
  'action',
  'alt',
  'aria-level',
  'as',
  'charset',
  'class',
  'color',
  'content',
  'data',
  'data-bs-toggle',
  'data-href',
  'data-toggle',
  'data-url',
  'datetime',
  'encoding',
  'face',
  'formaction',
  'height',
  'href',
  'hreflang',
  'http-equiv',
  'itemid',
  'itemref',
  'itemtype',
  'lang',
  'language',
  'loading',
  'media',
  'method',
  'name',
  'onclick',
  'poster',
  'property',
  'rel',
  'routerlink',
  'shadowrootmode',
  'size',
  'src',
  'srcdoc',
  'srcset',
  'type',
  'value',
  'width',
  'xlink:href',
  'xml:lang',
] as const;

const NAMES = [...TELLING, ...OTHERS];

/** The attributes that are read, each with its own number. All others are passed over. */
export const ATTRIBUTE = {
  ...Object.fromEntries(NAMES.map((name, index) => [name, index])),
} as Record<(typeof NAMES)[number], number>;

const ELEMENT_NAMES = new NameTrie(KNOWN_TYPES, '\t\n\f\r />');
const ATTRIBUTE_NAMES = new NameTrie(new Map(Object.entries(ATTRIBUTE)), '\t\n\f\r />=');
const NEEDS_DECODING = /[&\r\0]/;
const IS_NOT_AS_WRITTEN = /[&\r\0\x80-\xff]/;
/** The engine copies a slice that is shorter. */
const SHORTEST_SLICE = 13;
const MAX_NAME_BYTES = 100;

/** The tag that was read last. One object serves a whole page, so nobody may keep it. */
export class Tag {
  type = typeNamed('html');
  /** Where its `<` is. */
  offset = 0;
  isSelfClosing = false;
  /** It has an attribute that says something on an element of any type. */
  isTelling = false;

  readonly #bytes: Buffer;
  readonly #source: string;
  readonly #unknownTypes = new Map<string, ElementType>();
  /** A start and an end for each attribute. */
  readonly #valueBounds = new Array<number>(NAMES.length * 2).fill(0);
  /** For each attribute, the offset of the last tag that had it. */
  readonly #seenAt = new Array<number>(NAMES.length).fill(-1);
  #end = 0;

  constructor(bytes: Buffer, source: string) {
    this.#source = source;
    this.#bytes = bytes;
  }

  has(attribute: number): boolean {
    return this.#seenAt[attribute] === this.offset;
  }

  /** In bytes, as written. */
  lengthOf(attribute: number): number {
    if (!this.has(attribute)) return 0;
    return (this.#valueBounds[attribute * 2 + 1] ?? 0) - (this.#valueBounds[attribute * 2] ?? 0);
  }

  /** Tests a value as written, one character a byte. */
  mentions(attribute: number, pattern: RegExp): boolean {
    return this.has(attribute) && pattern.test(this.#written(attribute));
  }

  /** Likewise for the whole tag. */
  sourceMentions(pattern: RegExp): boolean {
    return pattern.test(this.#source.slice(this.offset, this.#end));
  }

  /** The whole tag as written, for attributes whose names cannot be known. */
  source(): string {
    return this.#bytes.toString(undefined, this.offset, this.#end);
  }

  get(attribute: number): string | null {
    if (this.#seenAt[attribute] !== this.offset) return null;
    return this.lengthOf(attribute) < SHORTEST_SLICE
      ? this.peek(attribute)
      : this.#decoded(attribute);
  }

  /** Quicker than `get`, but the value may keep the whole page in memory while it lives. */
  peek(attribute: number): string | null {
    if (this.#seenAt[attribute] !== this.offset) return null;
    const written = this.#written(attribute);
    return IS_NOT_AS_WRITTEN.test(written) ? this.#decoded(attribute) : written;
  }

  /**
   * Reads a tag and returns the place after it, or -1 when the input ends within it. A third of a
   * page's time is spent here, which is why it is one loop that calls next to nothing.
   */
  read(offset: number, nameStart: number): number {
    const bytes = this.#bytes;
    const { length } = this.#source;
    let { columns, transitions } = ELEMENT_NAMES;
    let state = START;
    let at = nameStart;
    for (; at < length; at++) {
      const column = columns[bytes[at] ?? 0] ?? 0;
      if (column === END) break;
      state = transitions[(state << ROW_BITS) + column] ?? 0;
    }
    this.type = ELEMENT_NAMES.values[state] ?? this.#unknownType(nameStart, at);
    this.offset = offset;
    this.isSelfClosing = false;
    this.isTelling = false;

    ({ columns, transitions } = ATTRIBUTE_NAMES);
    while (at < length) {
      const byte = bytes[at++] ?? 0;
      if (byte === GREATER_THAN) return (this.#end = at);
      this.isSelfClosing = byte === SLASH;
      let column = columns[byte] ?? 0;
      if (column === END && byte !== EQUALS) continue;

      state = transitions[(START << ROW_BITS) + column] ?? 0;
      for (; at < length && (column = columns[bytes[at] ?? 0] ?? 0) !== END; at++)
        state = transitions[(state << ROW_BITS) + column] ?? 0;
      if (at < length && (bytes[at] ?? 0) <= SPACE) at = this.#skipSpaces(at);
      let start = at;
      let end = at;
      if (at < length && bytes[at] === EQUALS) {
        if (++at < length && (bytes[at] ?? 0) <= SPACE) at = this.#skipSpaces(at);
        const quote = at < length ? bytes[at] : 0;
        if (quote === DOUBLE_QUOTE || quote === SINGLE_QUOTE) {
          start = at + 1;
          end = this.#source.indexOf(quote === DOUBLE_QUOTE ? '"' : "'", start);
          if (end === -1) return -1;
          at = end + 1;
        } else {
          start = at;
          end = at = this.#endOfUnquoted(at);
        }
      }

      const attribute = ATTRIBUTE_NAMES.values[state];
      // Of a repeated attribute, the first counts.
      if (attribute === undefined || this.#seenAt[attribute] === offset) continue;
      this.#seenAt[attribute] = offset;
      if (attribute < TELLING.length) this.isTelling = true;
      this.#valueBounds[attribute * 2] = start;
      this.#valueBounds[attribute * 2 + 1] = end;
    }
    return -1;
  }

  #written(attribute: number): string {
    const slot = attribute * 2;
    return this.#source.slice(this.#valueBounds[slot], this.#valueBounds[slot + 1]);
  }

  #decoded(attribute: number): string {
    const slot = attribute * 2;
    const value = this.#bytes.toString(
      undefined,
      this.#valueBounds[slot],
      this.#valueBounds[slot + 1],
    );
    if (!NEEDS_DECODING.test(value)) return value;
    return decodeHTMLAttribute(value.replace(/\r\n?/g, '\n').replaceAll('\0', '\ufffd'));
  }

  #skipSpaces(from: number): number {
    const bytes = this.#bytes;
    let at = from;
    while (at < bytes.length && isSpace(bytes[at] ?? 0)) at++;
    return at;
  }

  #endOfUnquoted(from: number): number {
    const bytes = this.#bytes;
    let at = from;
    while (at < bytes.length && bytes[at] !== GREATER_THAN && !isSpace(bytes[at] ?? 0)) at++;
    return at;
  }

  #unknownType(start: number, end: number): ElementType {
    const name = this.#bytes
      .toString(undefined, start, Math.min(end, start + MAX_NAME_BYTES))
      .toLowerCase();
    let type = this.#unknownTypes.get(name);
    if (type === undefined) {
      type = { id: KNOWN_TYPES.size + this.#unknownTypes.size, name, traits: 0 };
      this.#unknownTypes.set(name, type);
    }
    return type;
  }
}
