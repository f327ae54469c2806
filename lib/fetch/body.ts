import type { Transform } from 'node:stream';
import zlib from 'node:zlib';
import { wrapperLength } from './deflate-wrapper.js';

export interface BodySink {
  write(chunk: Buffer): void;
  end(): void;
}

interface Stage extends BodySink {
  /** No more is taken in. What has been is unpacked first, so the result does not depend on timing. */
  cut(): void;
}

export interface BodyListener {
  /** The first call counts. */
  done(body: Buffer, overLimit: boolean): void;
  undecodable(detail: string): void;
}

const CODINGS = new Set(['gzip', 'x-gzip', 'deflate', 'br']);
/** Real codings that were not asked for. Passed over, their bytes would be judged as the page. */
const UNASKED_CODINGS = new Set(['zstd', 'compress', 'x-compress', 'dcb', 'dcz']);
const MAX_CODINGS = 5;
const MAX_WRAPPER_BYTES = 70_000;
const OUTPUT = { chunkSize: 64 * 1024 };

function refusalOf(codings: readonly string[]): string | null {
  const unasked = codings.find((coding) => UNASKED_CODINGS.has(coding));
  if (unasked !== undefined) return `the body is in ${unasked}, which the request did not accept`;
  return codings.length > MAX_CODINGS
    ? `the body is compressed ${codings.length} times over`
    : null;
}

/** Decompresses a body as it arrives, and stops at a limit, so a bomb costs no more than that. */
export class BodyReader implements BodySink {
  readonly #maxBytes: number;
  readonly #listener: BodyListener;
  readonly #chunks: Buffer[] = [];
  readonly #decompressors: Transform[] = [];
  readonly #input: BodySink;
  #size = 0;

  constructor(contentEncoding: readonly string[], maxBytes: number, listener: BodyListener) {
    this.#maxBytes = maxBytes;
    this.#listener = listener;
    // Browsers pass over a label that they do not know, such as "utf-8" or "none".
    const codings = contentEncoding
      .flatMap((value) => value.toLowerCase().split(','))
      .map((coding) => coding.trim())
      .filter((coding) => CODINGS.has(coding) || UNASKED_CODINGS.has(coding));
    const output: Stage = {
      cut: () => listener.done(this.kept(), true),
      write: (chunk) => this.#keep(chunk),
      end: () => listener.done(this.kept(), false),
    };
    const refusal = refusalOf(codings);
    this.#input =
      refusal === null
        ? codings.reduce((next, coding) => this.#stage(coding, next), output)
        : { ...output, write: () => listener.undecodable(refusal) };
  }

  write(chunk: Buffer): void {
    if (chunk.length > 0) this.#input.write(chunk);
  }

  end(): void {
    this.#input.end();
  }

  kept(): Buffer {
    const [first] = this.#chunks;
    const size = Math.min(this.#size, this.#maxBytes);
    return first?.length === size ? first : Buffer.concat(this.#chunks, size);
  }

  release(): void {
    for (const decompressor of this.#decompressors) decompressor.destroy();
  }

  #keep(chunk: Buffer): void {
    if (this.#size > this.#maxBytes) return;
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size > this.#maxBytes) this.#listener.done(this.kept(), true);
  }

  #stage(coding: string, next: Stage): Stage {
    const fail = (why: string) =>
      this.#listener.undecodable(`the body is not valid ${coding}: ${why}`);
    let decompressor: Transform | undefined;
    let start = Buffer.alloc(0);
    let bytesIn = 0;
    const begin = () => {
      const skipped = coding === 'br' ? 0 : wrapperLength(coding, start);
      if (skipped === 'more' && start.length < MAX_WRAPPER_BYTES) return;
      if (typeof skipped !== 'number') return fail('its header is wrong');
      decompressor = (
        coding === 'br' ? zlib.createBrotliDecompress(OUTPUT) : zlib.createInflateRaw(OUTPUT)
      )
        .on('data', (chunk: Buffer) => next.write(chunk))
        .on('end', () => next.end())
        .on('error', (error) => fail(error.message));
      this.#decompressors.push(decompressor);
      decompressor.write(start.subarray(skipped));
    };
    let isCut = false;
    const cut = () => {
      isCut = true;
      if (decompressor === undefined) next.cut();
      else
        decompressor.write(Buffer.alloc(0), (error) => {
          if (!error) setImmediate(() => next.cut());
        });
    };
    return {
      cut,
      write: (chunk) => {
        if (isCut) return;
        bytesIn += chunk.length;
        if (decompressor === undefined) {
          start = Buffer.concat([start, chunk]);
          begin();
        } else decompressor.write(chunk);
        // Endless input that unpacks to nothing must end too.
        if (bytesIn > this.#maxBytes * 2 + 1024) cut();
      },
      end: () => {
        if (isCut) return;
        if (decompressor === undefined && bytesIn > 0) fail('it is too short');
        else (decompressor ?? next).end();
      },
    };
  }
}
