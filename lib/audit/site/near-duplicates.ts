import { extended, HASH_SEED } from '../../parse/content/hashing.js';
import { BINS, compareSketches, EMPTY_BIN, type Likeness } from '../../parse/content/sketch.js';

export interface Fingerprint {
  sketch?: string;
  words: number;
}

export interface Neighbour {
  index: number;
  similarity: number;
}

/** Texts that are 95% alike agree in one whole band of the 16 with a chance of 99.99%. */
const BAND_BINS = 16;
/** A text is compared with this many of those before it in a band's bucket. */
const WINDOW = 8;
/** With this many close texts known, it looks for no closer one. */
const ENOUGH_MATCHES = 12;
/** How many standard errors an estimate must lie above the threshold. */
const MARGIN = 1.5;
const EMPTY_BAND = EMPTY_BIN.repeat(BAND_BINS);

/** A short text has most of its shingles in the sketch, so its estimate is the more exact. */
function isSurelyAbove(
  { similarity, sampleSize }: Likeness,
  words: number,
  threshold: number,
): boolean {
  const unsampled = Math.max(0, 1 - sampleSize / words);
  const variance = ((threshold * (1 - threshold)) / sampleSize) * unsampled;
  return similarity >= threshold + MARGIN * Math.sqrt(variance);
}

function bandKey(sketch: string, firstBin: number): number {
  let key = HASH_SEED;
  for (let bin = firstBin; bin < firstBin + BAND_BINS; bin++)
    key = extended(key, sketch.charCodeAt(bin));
  return key >> 1;
}

/** No key has its two top bits unlike. */
const NO_KEY = 2 ** 30;

/** Band by band, each text's key. A sketch is read once, as it may have to be decoded. */
function bandKeysOf(texts: readonly Fingerprint[]): Int32Array[] {
  const bands = Array.from({ length: BINS / BAND_BINS }, () => new Int32Array(texts.length));
  texts.forEach(({ sketch = '' }, index) => {
    bands.forEach((keys, band) => {
      const firstBin = band * BAND_BINS;
      keys[index] = sketch.startsWith(EMPTY_BAND, firstBin) ? NO_KEY : bandKey(sketch, firstBin);
    });
  });
  return bands;
}

/**
 * For each text that is surely as like another as the threshold, the closest one that was found.
 * Only texts whose sketches agree in a band are compared, each with a bounded number of others.
 */
export function closestNeighbours(
  texts: readonly Fingerprint[],
  threshold: number,
  mayPair: (one: number, other: number) => boolean,
): Map<number, Neighbour> {
  const closest = new Map<number, Neighbour>();
  const matches = new Uint8Array(texts.length);
  const note = (from: number, index: number, similarity: number) => {
    if (similarity > (closest.get(from)?.similarity ?? 0)) closest.set(from, { index, similarity });
  };
  const compare = (one: number, other: number) => {
    const [mine, theirs] = [texts[one], texts[other]];
    if (!mine || !theirs || closest.get(one)?.index === other || !mayPair(one, other)) return;
    const likeness = compareSketches(mine.sketch ?? '', theirs.sketch ?? '');
    if (!isSurelyAbove(likeness, Math.max(mine.words, theirs.words), threshold)) return;
    matches[one] = Math.min(ENOUGH_MATCHES, (matches[one] ?? 0) + 1);
    note(one, other, likeness.similarity);
    note(other, one, likeness.similarity);
  };

  // Each bucket is a list that is linked from its last text back to its first.
  const earlier = new Int32Array(texts.length);
  /** Open addressing, at most half full. */
  const lastInBucket = new Int32Array(2 ** Math.ceil(Math.log2(2 * texts.length + 1)));
  const mask = lastInBucket.length - 1;
  for (const keys of bandKeysOf(texts)) {
    lastInBucket.fill(-1);
    keys.forEach((key, index) => {
      if (key === NO_KEY) return;
      let slot = Math.imul(key, 0x9e3779b1) >>> Math.clz32(mask);
      let other;
      while ((other = lastInBucket[slot & mask] ?? -1) !== -1 && keys[other] !== key) slot++;
      earlier[index] = other;
      lastInBucket[slot & mask] = index;
      for (let step = 0; step < WINDOW && other !== -1; step++, other = earlier[other] ?? -1) {
        if (matches[index] !== ENOUGH_MATCHES || !closest.has(other)) compare(index, other);
      }
    });
  }
  return closest;
}
