import { linesOf, wordsOf } from '../ui/lines.js';
import type { RowPart, Setting } from './fields.js';

export type Row = Record<string, string>;
/** What a control holds: text as it was typed, a tick, or rows of text. */
export type Typed = string | boolean | Row[];

export const textOf = (value: unknown, between: string) =>
  [value ?? []]
    .flat()
    .map((each) => (typeof each === 'string' ? each : JSON.stringify(each)))
    .join(between);

/** Other text goes as it is: the API knows "max", and names what is wrong with the rest. */
const numberOf = (text: string) => (Number.isNaN(Number(text)) ? text : Number(text));

export function typedOf(setting: Setting, stored: unknown): Typed {
  switch (setting.kind) {
    case 'switch':
      return (stored ?? setting.byDefault) === true;
    case 'choice':
    case 'words':
      return textOf(stored ?? setting.byDefault, ', ');
    case 'pairs':
      return textOf(
        Object.entries(stored ?? {}).map(([name, value]) => `${name}: ${textOf(value, '')}`),
        '\n',
      );
    case 'rows':
      return ((stored ?? []) as object[]).map((row) =>
        Object.fromEntries(Object.entries(row).map(([key, value]) => [key, textOf(value, ' ')])),
      );
    default:
      return textOf(stored, '\n');
  }
}

function partOf({ key, as }: RowPart, row: Row): unknown {
  const text = row[key] ?? '';
  // A replacement with nothing removes.
  if (text === '') return key === 'with' ? '' : undefined;
  if (as === 'list') return text.trim().split(/\s+/);
  if (as === 'switch') return text === 'true';
  return as === 'number' ? numberOf(text) : text;
}

function rowsOf(parts: RowPart[], rows: Row[]): object[] {
  return rows
    .filter((row) => parts.some(({ key, options }) => !options && row[key]))
    .map((row) => Object.fromEntries(parts.map((part) => [part.key, partOf(part, row)])));
}

/** The value for the API. A blank control gives the default. */
export function valueOf(setting: Setting, typed: Typed): unknown {
  if (typeof typed === 'boolean') return typed;
  if (Array.isArray(typed)) return setting.kind === 'rows' ? rowsOf(setting.parts, typed) : [];
  if (setting.kind === 'words') return wordsOf(typed);
  if (typed.trim() === '') return setting.byDefault;
  switch (setting.kind) {
    case 'lines':
      return linesOf(typed);
    case 'pairs':
      return Object.fromEntries(
        linesOf(typed).map((line) => {
          const [, name = line, value = ''] = /^([^:=]+?)\s*[:=]\s*(.*)$/.exec(line) ?? [];
          return [name, value];
        }),
      );
    case 'number':
      return numberOf(typed.trim());
    case 'secret':
    case 'document':
      return typed;
    default:
      return typed.trim();
  }
}
