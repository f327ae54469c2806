import { decodeHTML } from 'entities/decode';
import { AMPERSAND, isSpace, SPACE } from './bytes.js';

/** `escaped` text may hold character references. */
export type TextForm = 'escaped' | 'literal';

export const MAX_TEXT_LENGTH = 2000;
export const MAX_LINK_TEXT_LENGTH = 200;
/** For what is kept only to be shown as evidence. */
export const MAX_EXCERPT_LENGTH = 300;

const MAX_BYTES_A_CODE_UNIT = 3;
const BLANK = /^[\t\n\f\r ]*$/;

export function isBlank(bytes: Buffer, start: number, end: number): boolean {
  let at = start;
  while (at < end && isSpace(bytes[at] ?? 0)) at++;
  if (at === end) return true;
  return bytes[at] === AMPERSAND && BLANK.test(decodeHTML(bytes.toString(undefined, at, end)));
}

function cut(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const splitsPair = (text.codePointAt(maxLength - 1) ?? 0) > 0xffff;
  // A copy, since a slice would keep the whole of a long text in memory.
  return Buffer.from(text.slice(0, splitsPair ? maxLength - 1 : maxLength).trimEnd()).toString();
}

/** Collapses white space as `document.title` does, trims, and cuts to length. */
export function tidy(text: string, maxLength: number): string {
  return cut(text.replace(/[\t\n\f\r ]+/g, ' ').trim(), maxLength);
}

/**
 * Records text, with white space collapsed, while anybody is listening. Nested listeners share the
 * one tape, and recording stops once each has enough, so the cost does not grow with nesting.
 */
export class TextTape {
  readonly #source: string;
  /** Where the page has the very text of the tape, in ASCII; otherwise -1. */
  #sourceStart = -1;
  #tape = Buffer.allocUnsafe(1024);
  #length = 0;
  #wantedLength = 0;
  #listeners = 0;

  constructor(source: string) {
    this.#source = source;
  }

  /** Starts to listen, and returns the mark to hand to `stop`. */
  start(maxLength: number): number {
    this.#listeners++;
    const wanted = this.#length + (maxLength + 2) * MAX_BYTES_A_CODE_UNIT;
    this.#wantedLength = Math.max(this.#wantedLength, wanted);
    if (wanted > this.#tape.length) {
      const longer = Buffer.allocUnsafe(wanted * 2);
      this.#tape.copy(longer, 0, 0, this.#length);
      this.#tape = longer;
    }
    return this.#length;
  }

  stop(mark: number, maxLength: number): string {
    return this.#stop(mark, maxLength, -1);
  }

  /** Quicker than `stop`, but the text may keep the whole page in memory while it lives. */
  stopAndPeek(mark: number, maxLength: number): string {
    return this.#stop(mark, maxLength, this.#sourceStart);
  }

  isRecording(): boolean {
    return this.#length < this.#wantedLength;
  }

  /** Takes a stretch of the page. */
  add(bytes: Buffer, start: number, end: number, form: TextForm): void {
    const tape = this.#tape;
    const wantedLength = this.#wantedLength;
    const before = this.#length;
    let length = before;
    let at = start;
    let isAsWritten = before === 0;
    for (; at < end && length < wantedLength; at++) {
      const byte = bytes[at] ?? 0;
      if (byte === AMPERSAND && form === 'escaped') break;
      if (byte > SPACE || !isSpace(byte)) {
        if (byte !== 0) tape[length++] = byte;
        if (byte === 0 || byte >= 0x80) isAsWritten = false;
      } else if (length > 0 && tape[length - 1] !== SPACE) {
        tape[length++] = SPACE;
        if (byte !== SPACE) isAsWritten = false;
      } else isAsWritten = false;
    }
    this.#length = length;
    if (length > before) this.#sourceStart = isAsWritten ? start : -1;
    if (at < end && this.isRecording())
      this.#addString(decodeHTML(bytes.toString(undefined, at, end)));
  }

  addSpace(): void {
    if (this.isRecording() && this.#length > 0 && this.#tape[this.#length - 1] !== SPACE) {
      this.#tape[this.#length++] = SPACE;
      this.#sourceStart = -1;
    }
  }

  addWords(words: string): void {
    this.addSpace();
    this.#addString(words);
    this.addSpace();
  }

  #addString(text: string): void {
    const bytes = Buffer.from(text);
    this.add(bytes, 0, bytes.length, 'literal');
    this.#sourceStart = -1;
  }

  #stop(mark: number, maxLength: number, sourceStart: number): string {
    const end = Math.min(this.#length, mark + (maxLength + 2) * MAX_BYTES_A_CODE_UNIT);
    const text =
      sourceStart === -1
        ? this.#tape.toString(undefined, mark, end)
        : this.#source.slice(sourceStart + mark, sourceStart + end);
    if (--this.#listeners === 0) this.#length = this.#wantedLength = 0;
    return cut(text.trim(), maxLength);
  }
}
