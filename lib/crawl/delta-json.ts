// A delta is JSON with each result on a line of its own. So a reader can parse one result at a
// time, which is garbage before the next and costs the collector nothing.
import { parseVersioned, StorageError } from '../platform/format.js';
import { withPackedLinks, withUnpackedLinks } from './packed-links.js';
import type { TaskResult } from './task.js';
import type { TrafficState } from './traffic.js';

/** Version 1 had no packed links. */
const DELTA_VERSION = 2;
const NEWLINE = 0x0a;
const COMMA = 0x2c;
const END = ']}';

export function resultJson(result: TaskResult): string {
  if (result.kind !== 'page' || result.visit.document === null) return JSON.stringify(result);
  const visit = { ...result.visit, document: withPackedLinks(result.visit.document) };
  return JSON.stringify({ ...result, visit });
}

function unpacked(result: TaskResult): TaskResult {
  if (result.kind === 'page') result.visit.document &&= withUnpackedLinks(result.visit.document);
  return result;
}

export function parseResult(json: string): TaskResult {
  return unpacked(JSON.parse(json) as TaskResult);
}

export function deltaJson(traffic: TrafficState, results: readonly (string | Buffer)[]): Buffer {
  const head = `{"formatVersion":${DELTA_VERSION},"traffic":${JSON.stringify(traffic)},"results":[\n`;
  const lines = results.map((result) =>
    typeof result === 'string' ? Buffer.from(result) : result,
  );
  const size = lines.reduce((sum, line) => sum + line.length + 2, Buffer.byteLength(head));
  const bytes = Buffer.allocUnsafe(size + END.length);
  let at = bytes.write(head);
  lines.forEach((line, index) => {
    bytes.set(line, at);
    at += line.length;
    if (index < lines.length - 1) bytes[at++] = COMMA;
    bytes[at++] = NEWLINE;
  });
  return bytes.subarray(0, at + bytes.write(END, at));
}

/** One delta's results, each parsed when it is asked for. */
export class DeltaReader implements Iterable<TaskResult> {
  readonly traffic: TrafficState;
  /** An earlier release wrote them all on the first line. */
  readonly #onFirstLine: TaskResult[];
  readonly #lines: Buffer[] = [];
  readonly #what: string;

  constructor(json: Buffer, what: string) {
    this.#what = what;
    let start = json.indexOf(NEWLINE) + 1;
    const head = start === 0 ? json.toString() : json.toString('utf8', 0, start) + END;
    const { traffic, results } = parseVersioned(head, DELTA_VERSION, what) as {
      traffic: TrafficState;
      results: TaskResult[];
    };
    this.traffic = traffic;
    this.#onFirstLine = results.map(unpacked);
    for (let end; (end = json.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      this.#lines.push(json.subarray(start, json[end - 1] === COMMA ? end - 1 : end));
    }
  }

  *[Symbol.iterator](): Generator<TaskResult> {
    yield* this.#onFirstLine;
    for (const line of this.#lines) yield this.#parsed(line);
  }

  /** Each result's JSON, in order. */
  lines(): Buffer[] {
    const first = this.#onFirstLine.map((result) => Buffer.from(JSON.stringify(result)));
    return [...first, ...this.#lines];
  }

  #parsed(line: Buffer): TaskResult {
    try {
      return parseResult(line.toString());
    } catch (cause) {
      throw new StorageError(`${this.#what} is damaged.`, { cause });
    }
  }
}
