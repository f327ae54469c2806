import { BANG, GREATER_THAN, isLetter, LESS_THAN, QUESTION_MARK, SLASH, spells } from './bytes.js';
import {
  afterComment,
  afterGreaterThan,
  CDATA_CLOSING,
  CDATA_OPENING,
  endOfCdata,
  endOfRawText,
} from './section-ends.js';
import { Tag } from './tag.js';
import type { Tree } from './tree.js';

/** The HTML standard's tokenizer, cut down to jump from one `<` to the next. */
export class Scanner {
  readonly #bytes: Buffer;
  readonly #source: string;
  readonly #tree: Tree;
  readonly #tag: Tag;

  constructor(bytes: Buffer, source: string, tree: Tree) {
    this.#source = source;
    this.#bytes = bytes;
    this.#tree = tree;
    this.#tag = new Tag(bytes, source);
  }

  scan(): void {
    const { length } = this.#source;
    for (let at = 0; at < length;) at = this.#readTextAndMarkup(at);
    this.#tree.finish();
  }

  #readTextAndMarkup(from: number): number {
    const bytes = this.#bytes;
    const source = this.#source;
    const { length } = source;
    let at = bytes[from] === LESS_THAN ? from : source.indexOf('<', from);
    let next = 0;
    for (; at !== -1 && at + 1 < length; at = source.indexOf('<', at + 1)) {
      next = bytes[at + 1] ?? 0;
      if (
        next === SLASH ? at + 2 < length : isLetter(next) || next === BANG || next === QUESTION_MARK
      )
        break;
    }
    if (at === -1 || at + 1 === length) at = length;
    if (at > from) this.#tree.text(from, at, 'escaped');
    if (at === length) return at;

    if (next === BANG) return this.#readDeclaration(at);
    const nameStart = next === SLASH ? at + 2 : at + 1;
    if (!isLetter(bytes[nameStart] ?? 0)) return afterGreaterThan(source, at);
    const tag = this.#tag;
    const end = tag.read(at, nameStart);
    if (end === -1) return length;
    if (next === SLASH) this.#tree.endTag(tag.type);
    else if (this.#tree.mayPassOver(tag)) return this.#readInline(nameStart, end);
    else if (this.#tree.startTag(tag) === 'raw text') return this.#readRawText(end);
    return end;
  }

  /** Half of many a page's elements are spans of plain text, and those need not be opened. */
  #readInline(nameStart: number, start: number): number {
    const bytes = this.#bytes;
    const end = this.#source.indexOf('<', start);
    const nameLength = this.#tag.type.name.length;
    const last = end + 2 + nameLength;
    let isClosed =
      end !== -1 &&
      last < this.#source.length &&
      bytes[end + 1] === SLASH &&
      bytes[last] === GREATER_THAN;
    for (let at = 0; isClosed && at < nameLength; at++)
      isClosed = bytes[end + 2 + at] === bytes[nameStart + at];
    if (!isClosed) {
      this.#tree.startTag(this.#tag);
      return start;
    }
    if (end > start) this.#tree.text(start, end, 'escaped');
    return last + 1;
  }

  #readRawText(start: number): number {
    const { length } = this.#source;
    const end = endOfRawText(this.#source, start, this.#tag.type.name, this.#tree.isXml);
    this.#tree.rawText(start, end);
    const afterEndTag = end === length ? -1 : this.#tag.read(end, end + 2);
    return afterEndTag === -1 ? length : afterEndTag;
  }

  #readDeclaration(at: number): number {
    const source = this.#source;
    if (source.startsWith('<!--', at)) return afterComment(source, at);
    if (this.#tree.allowsCdata() && source.startsWith(CDATA_OPENING, at)) {
      const end = endOfCdata(source, at);
      this.#tree.text(at + CDATA_OPENING.length, end, 'literal');
      return end + CDATA_CLOSING.length;
    }
    if (spells(this.#bytes, at + 2, 'doctype')) this.#tree.doctype();
    return afterGreaterThan(source, at);
  }
}
