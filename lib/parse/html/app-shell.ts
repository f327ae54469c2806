import { countWords } from '../content/word-count.js';
import { PARTS_WORDS, RAW_TEXT, VOID } from './element-types.js';
import type { OpenElement } from './open-elements.js';
import { isJavaScript } from './resources.js';
import { ATTRIBUTE, type Tag } from './tag.js';
import { isBlank, TextTape, type TextForm } from './text.js';

const MIN_CONTENT_WORDS = 20;
const MAX_SHELL_LINKS = 2;
/** Any text this long has enough words. */
const SAMPLE_LENGTH = 400;

const MOUNT_ID =
  /^(?:_{0,3}(?:root|app|next|nuxt|gatsby)|(?:app|react|vue)[-_]?(?:root|app)|q-app|svelte|application|mount)$/i;
const MOUNT_ELEMENT = 'app-root';
const JAVASCRIPT = /javascript|enable js/i;

/** Gathers the signs that a page is only a frame for a script to fill. */
export class ShellSigns {
  readonly #bytes: Buffer;
  readonly #sample: TextTape;
  readonly #sampleMark: number;
  #contentSeen = 0;
  #hasScript = false;
  #awaitsScript = false;

  constructor(bytes: Buffer, source: string) {
    this.#sample = new TextTape(source);
    this.#sampleMark = this.#sample.start(SAMPLE_LENGTH);
    this.#bytes = bytes;
  }

  /** False once the page has shown too much text to be a shell. */
  isUndecided(): boolean {
    return this.#sample.isRecording();
  }

  open(element: OpenElement, tag: Tag): void {
    const { name } = element.type;
    if (element.traits & PARTS_WORDS) this.#sample.addSpace();
    if (name === 'img' || name === 'a') this.#contentSeen++;
    else if (name === 'script') this.#hasScript ||= isJavaScript(tag);
    else if (
      name === MOUNT_ELEMENT ||
      (tag.isTelling && MOUNT_ID.test(tag.peek(ATTRIBUTE.id) ?? ''))
    ) {
      if (element.traits & (VOID | RAW_TEXT)) return;
      const seenBefore = this.#contentSeen;
      element.whenClosed(() => (this.#awaitsScript ||= this.#contentSeen === seenBefore));
    }
  }

  text(parent: OpenElement, start: number, end: number, form: TextForm): void {
    if (parent.type.name === 'noscript') {
      // Tags are left out: a tracking pixel's address may well have "javascript" in it.
      const words = this.#bytes.toString('latin1', start, end).replace(/<[^<>]*>/g, ' ');
      this.#awaitsScript ||= JAVASCRIPT.test(words);
    } else if (!parent.hidesText) {
      if (!isBlank(this.#bytes, start, end)) this.#contentSeen++;
      this.#sample.add(this.#bytes, start, end, form);
    }
  }

  /** To be asked once, at the end of the page. */
  isShell(countInternalLinks: () => number): boolean {
    if (!this.#hasScript || !this.#awaitsScript || !this.isUndecided()) return false;
    const text = this.#sample.stop(this.#sampleMark, SAMPLE_LENGTH);
    return countInternalLinks() <= MAX_SHELL_LINKS && countWords(text) < MIN_CONTENT_WORDS;
  }
}
