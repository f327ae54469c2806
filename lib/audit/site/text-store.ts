/** A text, or the number under which a `TextStore` has it. */
export type Stowed = string | number;

/** A small site's texts stay as they are, which is quicker. */
const KEPT_AS_STRINGS = 20_000;
const CHUNK_BYTES = 2 ** 20;
const LENGTH_BYTES = 2;
/** As UTF-8, its length then fits those two bytes. */
const MAX_CHARACTERS = 20_000;

/** Holds texts outside the JavaScript heap, which has a limit and is walked at every collection. */
export class TextStore {
  readonly #chunks: Buffer[] = [];
  #used = CHUNK_BYTES;
  #count = 0;

  stow(text: string): Stowed {
    if (++this.#count <= KEPT_AS_STRINGS || text.length > MAX_CHARACTERS) return text;
    // UTF-8 cannot hold half a surrogate pair, which cutting a text to length may leave.
    if (/\p{Surrogate}/u.test(text)) return text;
    let chunk = this.#chunks.at(-1);
    if (chunk === undefined || this.#used + LENGTH_BYTES + 3 * text.length >= CHUNK_BYTES) {
      this.#chunks.push((chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES)));
      this.#used = 0;
    }
    const start = this.#used;
    const length = chunk.write(text, start + LENGTH_BYTES);
    this.#used = chunk.writeUInt16LE(length, start) + length;
    return (this.#chunks.length - 1) * CHUNK_BYTES + start;
  }

  text(stowed: Stowed): string {
    if (typeof stowed === 'string') return stowed;
    const chunk = this.#chunks[Math.floor(stowed / CHUNK_BYTES)];
    const start = (stowed % CHUNK_BYTES) + LENGTH_BYTES;
    return chunk?.toString('utf8', start, start + chunk.readUInt16LE(start - LENGTH_BYTES)) ?? '';
  }
}
