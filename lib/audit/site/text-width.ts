import { eastAsianWidth } from 'get-east-asian-width';

/** Latin, Greek, Cyrillic and common punctuation: narrow, visible, and never joined to a neighbour. */
const ONE_COLUMN_EACH =
  /^[\x20-\x7e\xa0-\xac\xae-\u02ff\u0370-\u0482\u048a-\u052f\u2010-\u2027\u2030-\u205e]*$/;
const INVISIBLE = /^\p{Default_Ignorable_Code_Point}+$/u;
/** Node 20's segmenter takes time in the square of a text's length, so it gets pieces. */
const PIECES = /.{1,500}/gsu;

let graphemes: Intl.Segmenter | undefined;

/** A character as a reader sees it is one column, and a wide East Asian one is two. */
export function columnsOf(text: string): number {
  if (ONE_COLUMN_EACH.test(text)) return text.length;
  graphemes ??= new Intl.Segmenter('en');
  let columns = 0;
  for (const [piece] of text.matchAll(PIECES)) {
    for (const { segment } of graphemes.segment(piece)) {
      if (!INVISIBLE.test(segment)) columns += eastAsianWidth(segment.codePointAt(0) ?? 0);
    }
  }
  return columns;
}
