import { remembering } from '../../scope/remembering.js';
import { splitOutsideQuotes, unquote, type ResponseHeaders } from './headers.js';

export interface ContentType {
  /** In lower case and without parameters. */
  type: string | null;
  /** The label in lower case, whether or not it names an encoding. */
  charset: string | null;
}

const ESSENCE = /^[\t\n\r ]*([\w!#$%&'*+.^`|~-]+\/[\w!#$%&'*+.^`|~-]+)[\t\n\r ]*$/;
const CHARSET = /^[\t\n\r ]*charset=(.*\S)/s;

function parseMimeType(value: string): ContentType {
  const [essence = '', ...parameters] = splitOutsideQuotes(value.toLowerCase(), ';');
  const type = ESSENCE.exec(essence)?.[1] ?? null;
  for (const parameter of parameters) {
    const charset = CHARSET.exec(parameter)?.[1];
    if (charset !== undefined) return { type, charset: unquote(charset) };
  }
  return { type, charset: null };
}

/** Fetch's "extract a MIME type": the last valid one wins, and a repeat inherits the charset. */
function extractMimeType(header: string): ContentType {
  const found: ContentType = { type: null, charset: null };
  let inherited: string | null = null;
  for (const value of splitOutsideQuotes(header, ',')) {
    const { type, charset } = parseMimeType(value);
    if (type === null || type === '*/*') continue;
    if (type !== found.type) inherited = charset;
    found.type = type;
    found.charset = charset ?? inherited;
  }
  return found;
}

const mimeTypeOf = remembering(extractMimeType, 100);

export function readContentType(headers: ResponseHeaders): Readonly<ContentType> {
  return mimeTypeOf(headers['content-type']?.join(', ') ?? '');
}

export const SNIFFED_BYTES = 1445;
const HTML_OPENING =
  /^[\t\n\f\r ]*<(?:!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p|!--)[ >]/i;

const HTML_DOCTYPE = /^(?:\xef\xbb\xbf)?[\t\n\f\r ]*<!doctype\s+html[\s>]/i;

function openingOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.subarray(0, SNIFFED_BYTES)).toString('latin1');
}

/** What servers send when they do not know what a file is. */
export function isFallbackType(type: string | null): boolean {
  return type === 'text/plain' || type === 'application/octet-stream';
}

export function hasHtmlDoctype(bytes: Uint8Array): boolean {
  return HTML_DOCTYPE.test(openingOf(bytes));
}

/** The MIME Sniffing standard's test for HTML, for a response that names no type. */
export function looksLikeHtml(bytes: Uint8Array): boolean {
  return HTML_OPENING.test(openingOf(bytes));
}
