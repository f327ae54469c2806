// Messages quote crawled sites, whose escape sequences must not reach the terminal.
import { formatNumber } from '../audit/format.js';

const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const CLEAR_LINE = '\r\x1b[2K';

let hasStatusLine = false;

function printable(text: string): string {
  return text.replace(CONTROL_CHARACTERS, '\ufffd');
}

export function clearStatusLine(): void {
  if (hasStatusLine) process.stderr.write(CLEAR_LINE);
  hasStatusLine = false;
}

/** Progress and errors, on stderr. */
export function tell(text: string): void {
  clearStatusLine();
  process.stderr.write(`${printable(text)}\n`);
}

/** The result, on stdout. */
export function answer(text: string): void {
  clearStatusLine();
  process.stdout.write(`${printable(text)}\n`);
}

function asJson(value: unknown): string {
  const escaped = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(CONTROL_CHARACTERS, escaped);
}

export function answerJson(value: unknown): void {
  answer(asJson(value));
}

/** Like `answerJson`, with a last field whose list may be too long for one text. */
export async function answerJsonList(
  fields: object,
  name: string,
  items: Iterable<unknown>,
): Promise<void> {
  clearStatusLine();
  const whole = asJson({ ...fields, [name]: [] });
  const end = whole.lastIndexOf(']');
  let text = whole.slice(0, end);
  let separator = '';
  for (const item of items) {
    text += `${separator}\n${asJson(item)}`.replaceAll('\n', '\n    ');
    separator = ',';
    if (text.length < 2 ** 16) continue;
    await new Promise((written) => process.stdout.write(text, written));
    text = '';
  }
  process.stdout.write(`${text}${separator && '\n  '}${whole.slice(end)}\n`);
}

/** Overwrites the last status on a terminal; elsewhere it is a line of its own. */
export function showStatus(text: string): void {
  if (!process.stderr.isTTY) return tell(text);
  process.stderr.write(CLEAR_LINE + text.slice(0, (process.stderr.columns || 80) - 1));
  hasStatusLine = true;
}

export function counted(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 90) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
