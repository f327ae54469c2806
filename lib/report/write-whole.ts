import { randomUUID } from 'node:crypto';
import { constants, copyFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** Writes under a temporary name first, so that the file is never seen half written. */
async function inOnePiece(path: string, write: (temporary: string) => Promise<void>) {
  const temporary = join(dirname(path), `.${basename(path)}.${randomUUID()}.tmp`);
  try {
    await write(temporary);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

export function writeWhole(
  path: string,
  chunks: Iterable<Buffer> | AsyncIterable<Buffer>,
): Promise<void> {
  return inOnePiece(path, (temporary) => writeFile(temporary, chunks));
}

/** Where the file system can, the copy shares its blocks with the original. */
export function copyWhole(from: string, path: string): Promise<void> {
  return inOnePiece(path, (temporary) => copyFile(from, temporary, constants.COPYFILE_FICLONE));
}
