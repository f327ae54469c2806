import { HEADER, HEADER_BYTES } from '../sqlite/btree/format.js';
import { nameOf, openBytes, type DatabaseSource, type FileBytes } from '../sqlite/source.js';
import { APPLICATION_ID, FORMAT_VERSION } from './schema.js';

/** The file is missing, damaged, of another kind or too new. The message is for the user. */
export class ResultFileError extends Error {
  override readonly name = 'ResultFileError';
}

const MAGIC = 'SQLite format 3\0';

function readHeader(source: DatabaseSource): { header: Buffer; fileBytes: number } {
  let file: FileBytes | undefined;
  try {
    file = openBytes(source);
    const header = Buffer.alloc(HEADER_BYTES);
    file.read(header, 0);
    return { header, fileBytes: file.size };
  } catch (cause) {
    // A store that fails says nothing of the file.
    if (typeof source !== 'string') throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === 'ENOENT' ? 'there is no such file' : message;
    throw new ResultFileError(`Cannot read the result file ${source}: ${reason}.`, { cause });
  } finally {
    file?.close();
  }
}

/** Judges a file before libsql sees it, whose own errors do not say what is wrong. */
export function assertResultFile(source: DatabaseSource): void {
  const path = nameOf(source);
  const { header, fileBytes } = readHeader(source);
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
