// Markup is scanned as UTF-8 bytes, so only what is kept is ever decoded. Its `source` is the same
// bytes as a string, one character each, which is quicker to search and to take ASCII from.

export const SPACE = 0x20;
export const BANG = 0x21;
export const DOUBLE_QUOTE = 0x22;
export const AMPERSAND = 0x26;
export const SINGLE_QUOTE = 0x27;
export const SLASH = 0x2f;
export const LESS_THAN = 0x3c;
export const EQUALS = 0x3d;
export const GREATER_THAN = 0x3e;
export const QUESTION_MARK = 0x3f;

const LOWER_CASE_BIT = 0x20;

export function isSpace(byte: number): boolean {
  return (
    byte <= SPACE &&
    (byte === SPACE || byte === 0x0a || byte === 0x09 || byte === 0x0d || byte === 0x0c)
  );
}

export function isLetter(byte: number): boolean {
  const lower = byte | LOWER_CASE_BIT;
  return lower >= 0x61 && lower <= 0x7a;
}

/** Whether the bytes from `at` spell a word, given in lower-case letters, in any case. */
export function spells(bytes: Buffer, at: number, word: string): boolean {
  for (let index = 0; index < word.length; index++) {
    if (((bytes[at + index] ?? 0) | LOWER_CASE_BIT) !== word.charCodeAt(index)) return false;
  }
  return true;
}
