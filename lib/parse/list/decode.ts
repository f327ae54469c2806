import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { UrlListError } from './error.js';

const SAMPLE_LENGTH = 4096;
// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0e-\x1f]/g;
const MAX_CONTROL_SHARE = 0.02;

function encodingOf(bytes: Buffer): string {
  const opening = bytes.toString('hex', 0, 4);
  if (opening === 'fffe0000' || opening === '0000feff') return 'utf-32';
  if (opening.startsWith('fffe') || opening.startsWith('feff')) return 'utf-16';
  // URLs are mostly ASCII, which in UTF-16 leaves every other byte zero.
  const sample = bytes.subarray(0, SAMPLE_LENGTH);
  if (sample.filter((byte) => byte === 0).length > sample.length / 8) return 'utf-16';
  return opening.startsWith('efbbbf') || isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

/** A text file's content, with \n for every line end and without the NULs that pad some exports. */
export function decodeList(bytes: Buffer): string {
  // DOS tools end a file with Ctrl-Z.
  const decoded = iconv.decode(bytes, encodingOf(bytes));
  const text = decoded.endsWith('\x1a') ? decoded.slice(0, -1) : decoded;
  const sample = text.slice(0, SAMPLE_LENGTH);
  const controls = sample.match(CONTROLS)?.length ?? 0;
  if (sample.startsWith('%PDF-') || controls > sample.length * MAX_CONTROL_SHARE) {
    throw new UrlListError('The list is binary data, not CSV, TSV, text or xlsx.');
  }
  return text.replace(/\r\n?/g, '\n').replaceAll('\0', '');
}
