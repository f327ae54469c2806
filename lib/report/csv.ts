export type Cell = string | number | boolean | null;

/** Without it, Excel reads the file in the machine's legacy code page. */
const BYTE_ORDER_MARK = '\uFEFF';
/** Excel holds 32,767 characters in a cell, and lets the rest of a longer one spill over. */
const MAX_CELL_LENGTH = 32_000;

// A cell can also begin after a semicolon, a tab or a line break: a spreadsheet whose locale
// separates by semicolons does not see our quotes. Some trim spaces before they look for a sign.
const FORMULA_START = /(^|[;\t\r\n])(?=(?:[^\S\t\r\n]|")*[-=+@－＝＋＠])/g;
const NEEDS_QUOTES = /[",;\t\r\n]/;
// Spreadsheets drop these on import, which would uncover a sign behind one.
const CONTROL_CHARACTER = /[^\P{Cc}\t\r\n]/gu;
/** Without any of this, a text has neither a control character nor the start of a formula. */
const NEEDS_CARE = /^[-\s"=+@－＝＋＠]|[^ -:<-~\xa0-\uffff]/;

const PLAIN_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => {
  const text = String.fromCharCode(byte);
  // In UTF-8, the control characters beyond ASCII begin with this byte.
  return Number(
    byte < 0x80 ? !NEEDS_CARE.test(`a${text}`) && !NEEDS_QUOTES.test(text) : byte !== 0xc2,
  );
});

/** Whether this UTF-8 is sure to be its own cell. */
export function isPlainCell(bytes: Uint8Array, start: number, end: number): boolean {
  if (start === end) return true;
  const first = bytes[start] ?? 0;
  // Spaces and signs begin with none of these bytes.
  const beginsWell =
    first < 0x80
      ? first >= 0x30 && first !== 0x3d && first !== 0x40
      : first < 0xe1 || (first > 0xe3 && first < 0xef);
  if (!beginsWell || end - start > MAX_CELL_LENGTH) return false;
  for (let at = start; at < end; at++) if (PLAIN_BYTES[bytes[at] ?? 0] === 0) return false;
  return true;
}

function quoted(cell: string): string {
  return NEEDS_QUOTES.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

function textCell(text: string): string {
  if (text.length <= MAX_CELL_LENGTH && !NEEDS_CARE.test(text)) return quoted(text);
  const cell = text
    .slice(0, MAX_CELL_LENGTH + 1)
    .replace(CONTROL_CHARACTER, '\uFFFD')
    .replace(FORMULA_START, "$1'");
  return quoted(cell.length > MAX_CELL_LENGTH ? `${cell.slice(0, MAX_CELL_LENGTH)}…` : cell);
}

/** One field as RFC 4180 writes it, with an apostrophe before whatever could start a formula. */
export function csvCell(value: Cell): string {
  if (typeof value === 'string') return textCell(value);
  return value === null ? '' : String(value);
}

/** The lines of a CSV file. The header comes even when there are no rows. */
export function* csvLines<Row>(
  columns: Record<string, (row: Row) => Cell>,
  rows: Iterable<Row>,
): Generator<string> {
  yield `${BYTE_ORDER_MARK}${Object.keys(columns).join()}\r\n`;
  // Most columns repeat the row above, such as a link's source, and need not be encoded again.
  const cells = Object.values(columns).map((read) => ({ read, value: null as Cell, text: '' }));
  for (const row of rows) {
    let line = '';
    let separator = '';
    for (const cell of cells) {
      const value = cell.read(row);
      if (value !== cell.value) {
        cell.value = value;
        cell.text = csvCell(value);
      }
      line += separator + cell.text;
      separator = ',';
    }
    yield `${line}\r\n`;
  }
}
