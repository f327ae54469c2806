import { closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';

/** No booleans: binding one aborts the process inside libsql. */
export type SqlValue = string | number | null;

/** What an SQLite engine must offer. */
export interface Connection {
  exec(sql: string): void;
  /** Returns how many rows changed. */
  run(sql: string, values: readonly SqlValue[]): number;
  all(sql: string, values: readonly SqlValue[]): unknown[];
  close(): void;
}

export interface FileBytes {
  readonly size: number;
  /** Fills `into`, or as much of it as the file has from `offset` on. Returns how much that was. */
  read(into: Uint8Array, offset: number): number;
  close(): void;
}

/** A database that stays in its store, from which the parts that are needed are fetched. */
export interface RemoteDatabase extends FileBytes {
  readonly name: string;
  connect(): Connection;
}

/** A database that nothing writes to: the path of a file, or a remote one. */
export type DatabaseSource = string | RemoteDatabase;

export function nameOf(source: DatabaseSource): string {
  return typeof source === 'string' ? source : source.name;
}

export function openBytes(source: DatabaseSource): FileBytes {
  if (typeof source !== 'string') return source;
  const descriptor = openSync(source, 'r');
  return {
    size: fstatSync(descriptor).size,
    read: (into, offset) => readSync(descriptor, into, 0, into.length, offset),
    close: () => closeSync(descriptor),
  };
}

/** The whole file. Chunks are views of one buffer, so each must be used up before the next is asked for. */
export function* chunksOf(source: DatabaseSource): Generator<Buffer> {
  const file = openBytes(source);
  try {
    const buffer = Buffer.allocUnsafe(2 ** 20);
    for (let offset = 0; offset < file.size;) {
      const count = file.read(buffer, offset);
      if (count === 0) throw new Error(`${nameOf(source)} has become shorter.`);
      offset += count;
      yield buffer.subarray(0, count);
    }
  } finally {
    file.close();
  }
}

export function copyTo(path: string, source: DatabaseSource): void {
  const descriptor = openSync(path, 'w');
  try {
    for (const chunk of chunksOf(source)) writeFileSync(descriptor, chunk);
  } finally {
    closeSync(descriptor);
  }
}
