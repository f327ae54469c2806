import type { MainContent } from '../../facts/markup.js';
import { hexOf, mixed } from './hashing.js';
import { SketchBuilder } from './sketch.js';
import { countWords } from './word-count.js';

const SHINGLE_WORDS = 5;
const MULTIPLIER = 0x2c1b3c6d;
const WEIGHT_OF_LEAVING = Number(BigInt.asIntN(32, BigInt(MULTIPLIER) ** BigInt(SHINGLE_WORDS)));
/** The segmenter reads this many characters, and the rest are taken to be like them. */
const SEGMENTED_CHARACTERS = 1000;
const SPACE = 0x20;
const BATCH_WORDS = 256;

/** Counts and fingerprints a text from the hashes of its words. */
export class Digest {
  readonly #sketch = new SketchBuilder();
  /** The last five words that were digested, and then those that wait. */
  readonly #words = new Int32Array(SHINGLE_WORDS + BATCH_WORDS);
  #filled = SHINGLE_WORDS;
  /** A rolling hash of the last five words. */
  #window = 0;
  #wholeLow = 0;
  #wholeHigh = 0;
  #tokens = 0;
  #linkedTokens = 0;
  #unspacedTokens = 0;
  #unspacedCharacters = 0;
  #sample: number[] = [];

  clear(): void {
    this.#sketch.clear();
    this.#words.fill(0, 0, SHINGLE_WORDS);
    this.#filled = SHINGLE_WORDS;
    this.#window = this.#wholeLow = this.#wholeHigh = 0;
    this.#tokens = this.#linkedTokens = this.#unspacedTokens = this.#unspacedCharacters = 0;
    this.#sample = [];
  }

  add(word: number, isLinked: boolean): void {
    this.#words[this.#filled++] = word;
    if (this.#filled === SHINGLE_WORDS + BATCH_WORDS) this.#digestBatch();
    if (isLinked) this.#linkedTokens++;
  }

  /** A stretch of a script without spaces, which stands in for a word in the fingerprints. */
  addUnspaced(piece: number, isLinked: boolean): void {
    this.#unspacedTokens++;
    this.add(piece, isLinked);
  }

  addUnspacedCharacter(codePoint: number, beginsRun: boolean): void {
    if (++this.#unspacedCharacters > SEGMENTED_CHARACTERS) return;
    if (beginsRun) this.#sample.push(SPACE);
    this.#sample.push(codePoint);
  }

  finish(): Pick<MainContent, 'words' | 'linkedWords' | 'hash' | 'sketch'> {
    this.#digestBatch();
    const tokens = this.#tokens;
    const words = tokens - this.#unspacedTokens + this.#unspacedWords();
    const hash = hexOf(this.#wholeHigh) + hexOf(this.#wholeLow);
    if (tokens === 0) return { words, linkedWords: 0, hash };
    if (tokens < SHINGLE_WORDS) this.#sketch.add(this.#wholeLow);
    const linkedWords = Math.round((words * this.#linkedTokens) / tokens);
    return { words, linkedWords, hash, sketch: this.#sketch.toString() };
  }

  #digestBatch(): void {
    const words = this.#words;
    const filled = this.#filled;
    let window = this.#window;
    let low = this.#wholeLow;
    let high = this.#wholeHigh;
    let tokens = this.#tokens;
    for (let at = SHINGLE_WORDS; at < filled; at++) {
      const word = words[at] ?? 0;
      const leaving = Math.imul(words[at - SHINGLE_WORDS] ?? 0, WEIGHT_OF_LEAVING);
      window = (Math.imul(window, MULTIPLIER) + word - leaving) | 0;
      const shingle = mixed(window);
      low = (Math.imul(low, 0x01000193) + shingle) | 0;
      high = Math.imul(high, 0x9e3779b1) ^ word;
      if (++tokens >= SHINGLE_WORDS) this.#sketch.add(shingle);
    }
    this.#window = window;
    this.#wholeLow = low;
    this.#wholeHigh = high;
    this.#tokens = tokens;
    words.copyWithin(0, filled - SHINGLE_WORDS, filled);
    this.#filled = SHINGLE_WORDS;
  }

  #unspacedWords(): number {
    if (this.#unspacedCharacters === 0) return 0;
    const sampled = countWords(String.fromCodePoint(...this.#sample));
    return Math.round(sampled * Math.max(1, this.#unspacedCharacters / SEGMENTED_CHARACTERS));
  }
}
