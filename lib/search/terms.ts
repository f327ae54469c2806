import { createRequire } from 'node:module';
import { stem as stemEnglish } from 'porter2';
import type { Language } from '../settings/extraction.js';

type Stem = (word: string) => string;

interface Snowball {
  newStemmer(algorithm: string): { stem: Stem };
}

/** Where a language has no algorithm, English serves for the Latin words among its own. */
// prettier-ignore
const ALGORITHMS: Record<Language, string> = {
  ar: 'arabic', cs: 'czech', da: 'danish', de: 'german', en: 'english', es: 'spanish',
  fi: 'finnish', fr: 'french', ga: 'irish', hu: 'hungarian', it: 'italian', ja: 'english',
  nl: 'dutch', no: 'norwegian', pt: 'portuguese', ro: 'romanian', ru: 'russian', sv: 'swedish',
  ta: 'tamil', th: 'english', tr: 'turkish', zh: 'english',
};

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
const NOT_ASCII = /[^ -~]/;
// NFKC would take the Thai and Lao vowel am apart, and their dictionaries know it only whole.
const NORMALISED = /[^\u0e33\u0eb3]+/g;
const SOFT_BREAK = /\u00ad|\u200c|\u200d|\u2060/g;
const POSSESSIVE = /['’]s(?![\p{L}\p{N}])/gu;
const LATIN_ACCENT = /(?<=\p{sc=Latin})\p{Mn}+/gu;
/** The kana in which a Japanese verb or adjective inflects. */
const OKURIGANA = /(?<=\p{sc=Han})\p{sc=Hiragana}+$/u;
const SHORT_KANA = /^\p{sc=Hiragana}{1,2}$/u;

const MAX_WORD_LENGTH = 64;
const WORDS_REMEMBERED = 100_000;

/** A Japanese particle, or an ending that the dictionary split from its kanji. */
function isGrammar(word: string, before = ''): boolean {
  return SHORT_KANA.test(word) && (word.length === 1 || /\p{sc=Han}$/u.test(before));
}

function algorithmNamed(name: string): Stem {
  // The same stems as Snowball's English, in a fraction of the time.
  if (name === 'english') return stemEnglish;
  // Loaded here, as it is 850 kB that most commands never need.
  const snowball = createRequire(import.meta.url)('snowball-stemmers') as Snowball;
  const stemmer = snowball.newStemmer(name);
  return (word) => stemmer.stem(word);
}

function stemmerFor(language: Language): Stem {
  const stemOf = algorithmNamed(ALGORITHMS[language]);
  return (word) => {
    if (UNSPACED.test(word)) return language === 'ja' ? word.replace(OKURIGANA, '') : word;
    const stem = stemOf(word) || word;
    if (!NOT_ASCII.test(stem)) return stem;
    return stem.normalize('NFD').replace(LATIN_ACCENT, '').replaceAll('ß', 'ss').normalize();
  };
}

/** Turns text into what search compares: stems, which hold only letters, marks and digits. */
export class Terms {
  readonly #language: Language;
  readonly #stems = new Map<string, string>();
  #stem: Stem | undefined;
  #segmenter: Intl.Segmenter | undefined;

  constructor(language: Language) {
    this.#language = language;
  }

  of(text: string): string[] {
    const isAscii = !NOT_ASCII.test(text);
    const plain = isAscii
      ? text
      : text.replace(SOFT_BREAK, '').replace(NORMALISED, (part) => part.normalize('NFKC'));
    const lower = this.#language === 'tr' ? plain.toLocaleLowerCase('tr') : plain.toLowerCase();
    const runs: string[] = lower.replace(POSSESSIVE, '').match(WORD) ?? [];
    const words = isAscii ? runs : runs.flatMap((run) => this.#wordsIn(run));
    return words.map((word) => this.#stemOf(word.slice(0, MAX_WORD_LENGTH)));
  }

  #wordsIn(run: string): string[] {
    if (!UNSPACED.test(run)) return [run];
    this.#segmenter ??= new Intl.Segmenter(this.#language, { granularity: 'word' });
    const words = Array.from(this.#segmenter.segment(run), ({ segment }) => segment);
    return words.filter((word, at) => !isGrammar(word, words[at - 1]));
  }

  #stemOf(word: string): string {
    let stem = this.#stems.get(word);
    if (stem !== undefined) return stem;
    if (this.#stems.size === WORDS_REMEMBERED) this.#stems.clear();
    stem = (this.#stem ??= stemmerFor(this.#language))(word);
    this.#stems.set(word, stem);
    return stem;
  }
}
