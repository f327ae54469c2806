import { CHUNK_BYTES, MAX_BYTES_PER_UTF16_UNIT } from './chunks.js';

/** Up to this length, a loop copies faster than a call does. */
const SHORT = 160;

/** Bytes, and a view that reads four of them at once. */
export class Bytes {
  readonly view: DataView;

  constructor(readonly buffer: Buffer) {
    this.view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  }
}

/** Collects the bytes of a file whose parts are bytes already, and so need not become texts. */
export class ByteSink {
  bytes = new Bytes(Buffer.allocUnsafe(2 * CHUNK_BYTES));
  length = 0;

  get isFull(): boolean {
    return this.length >= CHUNK_BYTES;
  }

  copy(from: Bytes, start: number, end: number): void {
    const count = end - start;
    const at = this.length;
    if (at + count > this.bytes.buffer.length) this.#grow(count);
    const { buffer, view } = this.bytes;
    this.length = at + count;
    if (count > SHORT) {
      from.buffer.copy(buffer, at, start, end);
      return;
    }
    let done = 0;
    for (; done + 4 <= count; done += 4) {
      view.setInt32(at + done, from.view.getInt32(start + done, true), true);
    }
    for (; done < count; done++) buffer[at + done] = from.buffer[start + done] ?? 0;
  }

  byte(byte: number): void {
    if (this.length === this.bytes.buffer.length) this.#grow(1);
    this.bytes.buffer[this.length++] = byte;
  }

  text(text: string): void {
    const most = text.length * MAX_BYTES_PER_UTF16_UNIT;
    if (this.length + most > this.bytes.buffer.length) this.#grow(most);
    this.length += this.bytes.buffer.write(text, this.length);
  }

  /** What has been collected. It must be used up before more is. */
  take(): Buffer {
    const chunk = this.bytes.buffer.subarray(0, this.length);
    this.length = 0;
    return chunk;
  }

  #grow(more: number): void {
    const larger = Buffer.allocUnsafe(Math.ceil(1.5 * (this.length + more)));
    this.bytes.buffer.copy(larger, 0, 0, this.length);
    this.bytes = new Bytes(larger);
  }
}
