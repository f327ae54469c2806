import { gunzipSync } from 'node:zlib';
import { UrlListError } from './error.js';

/** A million URLs of 130 characters. */
const MAX_UNPACKED_BYTES = 128 * 2 ** 20;

/** The content of a gzip file, or any other file as it is. */
export function withoutGzip(bytes: Buffer): Buffer {
  if (bytes.toString('hex', 0, 2) !== '1f8b') return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES });
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const problem =
      code === 'ERR_BUFFER_TOO_LARGE'
        ? `unpacks to over ${MAX_UNPACKED_BYTES / 2 ** 20} MiB. Keep only its column of URLs, or split it`
        : `cannot be unpacked (${message})`;
    throw new UrlListError(`The list is a gzip file that ${problem}.`, { cause });
  }
}
