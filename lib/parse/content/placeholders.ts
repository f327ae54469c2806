import { decodeHTML } from 'entities/decode';
import type { Placeholder } from '../../facts/markup.js';
import { tidy } from '../html/text.js';
import { Cues } from './words.js';

const FILLERS = [
  `lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor incididunt ut labore
  et dolore magna aliqua ut enim ad minim veniam quis nostrud exercitation ullamco laboris nisi ut
  aliquip ex ea commodo consequat duis aute irure dolor in reprehenderit in voluptate velit esse cillum
  dolore eu fugiat nulla pariatur excepteur sint occaecat cupidatat non proident sunt in culpa qui
  officia deserunt mollit anim id est laborum`,
  'lorem ipsum dolor sit amet consectetuer adipiscing elit sed diam nonummy nibh euismod tincidunt',
  'lorem ipsum dolor sit amet consetetur sadipscing elitr sed diam nonumy eirmod tempor invidunt',
].map((text) => text.split(/\s+/));
const FILLER_RUN = 5;
const FILLER_WORDS = new Set(FILLERS.flat());
const FILLER_RUNS = new Set(
  FILLERS.flatMap((words) =>
    words.slice(FILLER_RUN - 1).map((_, at) => words.slice(at, at + FILLER_RUN).join(' ')),
  ),
);

// Each has a file's path and a line number. Their parts are bounded, so that no text takes long.
const ERROR_DUMP = new RegExp(
  [
    // PHP
    String.raw`(?:Warning|Notice|Deprecated|(?:Fatal|Parse) error) ?: .{1,300}? in (?:[A-Z]:\\|/)\S{1,200}(?: on line |\.php:)\d+`,
    // Python
    String.raw`Traceback \(most recent call last\): File "[^"]{1,200}", line \d+`,
    // .NET
    String.raw`\bat [\w.<>]{1,200}\([^)]{0,300}\) in \S.{0,200}?\.(?:cs|vb):line \d+`,
    // Java
    String.raw`(?:Exception|Error)\b.{0,300}? at [\w.$]{1,200}\(\w{1,100}\.java:\d+\)`,
    // Node
    String.raw`Error: .{1,300}? at (?:\S{1,200} \()?(?:[A-Z]:\\|/|file:)\S{1,200}\.[cm]?[jt]s:\d+:\d+`,
  ].join('|'),
);

/** Only text that has one of these is looked at closely. */
export const PLACEHOLDER_CUES = new Cues([
  ...FILLERS.map((words) => words.join(' ')),
  ...['object object', 'on line', 'stack trace', 'fatal error', 'call last', 'cs line', 'vb line'],
  ...[
    'at java',
    'at org',
    'at com',
    'java lang',
    'object anonymous',
    'node_modules express',
    'node internal',
  ],
]);

const REACH_BYTES = 600;
const MAX_EXAMINED_BYTES = 200_000;
const EXCERPT_LENGTH = 160;
const INLINE_TAG = /^<\/?(?:b|br|em|font|i|span|strong)[\s/>]/i;
const HIDING = /hidden|display\s*:\s*none/i;

/** The text of the pieces, for as long as only inline tags come between them. */
function inlineRun(pieces: readonly string[]): string[] {
  const isText = (piece: string) => !/[<>]/.test(piece);
  const end = pieces.findIndex(
    (piece) => !isText(piece) && (!INLINE_TAG.test(piece) || HIDING.test(piece)),
  );
  return pieces
    .slice(0, end === -1 ? undefined : end)
    .map((piece) => (isText(piece) ? piece : /^<br/i.test(piece) ? ' ' : ''));
}

function fillerIn(text: string): string | undefined {
  const words: string[] = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const runAt = (at: number) => words.slice(at, at + FILLER_RUN).join(' ');
  const first = words.findIndex((word, at) => FILLER_WORDS.has(word) && FILLER_RUNS.has(runAt(at)));
  return first === -1 ? undefined : runAt(first);
}

/** Finds text that was never meant to be published. */
export class Placeholders {
  readonly #bytes: Buffer;
  readonly #excerpts = new Map<Placeholder['kind'], string>();
  #examined = -1;
  #bytesLeft = MAX_EXAMINED_BYTES;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  found(): Placeholder[] {
    return [...this.#excerpts].map(([kind, excerpt]) => ({ kind, excerpt }));
  }

  /** Looks at one piece of text, together with what runs into it from both sides. */
  examine(start: number, end: number): void {
    if (start === this.#examined || this.#bytesLeft <= 0) return;
    this.#examined = start;
    const own = this.#read(start, Math.min(end, start + this.#bytesLeft));
    this.#bytesLeft -= end - start + 2 * REACH_BYTES;
    const before = this.#read(Math.max(0, start - REACH_BYTES), start).split(/(<[^<>]*>)/);
    const after = this.#read(end, end + REACH_BYTES).split(/(<[^<>]*>)/);
    const pieces = [...inlineRun(before.reverse()).reverse(), own, ...inlineRun(after)];
    const text = decodeHTML(pieces.join('')).replace(/\s+/g, ' ');

    this.#note('lorem-ipsum', () => fillerIn(text));
    this.#note('object', () => /.{0,30}\[object Object\].{0,30}/u.exec(text)?.[0]);
    this.#note('error-dump', () => ERROR_DUMP.exec(text)?.[0]);
  }

  #read(start: number, end: number): string {
    return this.#bytes.toString(undefined, start, end);
  }

  #note(kind: Placeholder['kind'], search: () => string | undefined): void {
    const excerpt = this.#excerpts.has(kind) ? undefined : search();
    if (excerpt !== undefined) this.#excerpts.set(kind, tidy(excerpt, EXCERPT_LENGTH));
  }
}
