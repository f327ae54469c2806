import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { HEADER, HEADER_BYTES } from '../sqlite/btree/format.js';
import { APPLICATION_ID, FORMAT_VERSION } from './schema.js';

/** The file is missing, damaged, of another kind or too new. The message is for the user. */
export class ResultFileError extends Error {
  override readonly name = 'ResultFileError';
}

const MAGIC = 'SQLite format 3\0';

function readHeader(path: string): { header: Buffer; fileBytes: number } {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const header = Buffer.alloc(HEADER_BYTES);
    readSync(descriptor, header);
    return { header, fileBytes: fstatSync(descriptor).size };
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === 'ENOENT' ? 'there is no such file' : message;
    throw new ResultFileError(`Cannot read the result file ${path}: ${reason}.`, { cause });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Judges a file before libsql sees it, whose own errors do not say what is wrong. */
export function assertResultFile(path: string): void {
  const { header, fileBytes } = readHeader(path);
  if (
    header.toString('latin1', 0, MAGIC.length) !== MAGIC ||
    header.readUInt32BE(HEADER.applicationId) !== APPLICATION_ID
  ) {
    throw new ResultFileError(`${path} is not a Legwork result file.`);
  }
  const version = header.readUInt32BE(HEADER.userVersion);
  if (version > FORMAT_VERSION) {
    throw new ResultFileError(
      `${path} has format version ${version}, and this Legwork reads up to version ` +
        `${FORMAT_VERSION}. Update Legwork to open it.`,
    );
  }
  if (fileBytes < header.readUInt16BE(HEADER.pageSize) * header.readUInt32BE(HEADER.pageCount)) {
    throw new ResultFileError(`The result file ${path} is damaged: its end is missing.`);
  }
}
