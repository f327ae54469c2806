import { jsxEscape } from 'preact/jsx-runtime';

/** For markup that is put together as text. It is safe between tags, and between double quotes. */
export function escaped(text: string): string {
  return jsxEscape(text) as string;
}
