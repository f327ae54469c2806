export const CHUNK_BYTES = 256 * 1024;
export const MAX_BYTES_PER_UTF16_UNIT = 3;

/** Chunks are views of one buffer, so each must be used up before the next is asked for. */
export function* inChunks(texts: Iterable<string>): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let used = 0;
  for (const text of texts) {
    const mostBytes = text.length * MAX_BYTES_PER_UTF16_UNIT;
    if (used > 0 && used + mostBytes > CHUNK_BYTES) {
      yield buffer.subarray(0, used);
      used = 0;
    }
    if (mostBytes > CHUNK_BYTES) yield Buffer.from(text);
    else used += buffer.write(text, used);
  }
  if (used > 0) yield buffer.subarray(0, used);
}
