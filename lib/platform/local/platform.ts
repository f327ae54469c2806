import { accessSync, constants, existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Platform } from '../ports.js';
import { randomId } from '../random-id.js';
import { withRetries } from '../retrying.js';
import { StoreFault } from '../store-fault.js';
import { DEFAULT_TIMING, systemClock } from '../time.js';
import { FileBlobs } from './blobs.js';
import { localProcesses } from './processes.js';
import { MemoryQueue } from './queue.js';
import { SqliteRecords } from './records.js';
import { fileSecrets } from './secrets.js';

export interface LocalPlatform extends Platform {
  queue: MemoryQueue;
  dataDir: string;
  close(): void;
}

/** Room for a whole checkpoint, since each further piece would wait for the busy main thread. */
const ZIPPED_PIECE_BYTES = 2 ** 20;

function defaultDataDir(): string {
  const named = process.env.LEGWORK_DATA;
  return named === undefined || named === '' ? path.join(homedir(), '.legwork') : named;
}

function openRecords(dataDir: string, what: string): SqliteRecords {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const file = path.join(dataDir, 'records.sqlite');
    // libsql does not say why it cannot open a file.
    if (existsSync(file)) accessSync(file, constants.R_OK);
    else accessSync(dataDir, constants.W_OK);
    return new SqliteRecords(file);
  } catch (cause) {
    throw new StoreFault(what, cause);
  }
}

export function openLocalPlatform(dataDir: string = defaultDataDir()): LocalPlatform {
  const root = path.resolve(dataDir);
  const what = `Runs cannot be kept in ${root}`;
  const records = openRecords(root, what);
  return {
    dataDir: root,
    ...withRetries({ records, blobs: new FileBlobs(root), clock: systemClock }, what),
    queue: new MemoryQueue(),
    clock: systemClock,
    processes: localProcesses(),
    timing: DEFAULT_TIMING,
    secrets: fileSecrets(path.join(root, 'secret.key')),
    gzipAside: (bytes, level) => promisify(gzip)(bytes, { level, chunkSize: ZIPPED_PIECE_BYTES }),
    randomId,
    close: () => records.close(),
  };
}
