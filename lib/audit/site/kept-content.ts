import type { MainContent } from '../../facts/markup.js';
import type { Sharing } from './sharing.js';
import type { Stowed, TextStore } from './text-store.js';

/** The same facts, with their texts in the run's store. It cannot be spread. */
export class KeptContent implements MainContent {
  readonly source: MainContent['source'];
  readonly words: number;
  readonly linkedWords: number;
  readonly holds: MainContent['holds'];
  readonly items: number;
  readonly #texts: TextStore;
  readonly #hash: Stowed;
  readonly #sketch: Stowed | undefined;
  readonly #itemsHash: Stowed | undefined;

  constructor(content: MainContent, sharing: Sharing) {
    const { texts } = sharing;
    this.source = content.source;
    this.words = content.words;
    this.linkedWords = content.linkedWords;
    this.holds = sharing.recent('holds', content.holds);
    this.items = content.items;
    this.#texts = texts;
    this.#hash = texts.stow(content.hash);
    this.#sketch = content.sketch && texts.stow(content.sketch);
    this.#itemsHash = content.itemsHash && texts.stow(content.itemsHash);
  }

  get hash() {
    return this.#texts.text(this.#hash);
  }

  get sketch() {
    return this.#sketch === undefined ? undefined : this.#texts.text(this.#sketch);
  }

  get itemsHash() {
    return this.#itemsHash === undefined ? undefined : this.#texts.text(this.#itemsHash);
  }
}
