import { StorageError } from './format.js';
import type { Blobs, Platform, Records, StoredRecord } from './ports.js';
import { diagnose, nameDiskFault, StoreFault } from './store-fault.js';
import { SECOND, sleep } from './time.js';

const MOST_TRIES = 9;
const TRIES_OF_A_STREAM = 4;
const FIRST_WAIT_MS = 5;
/** A locked database has been waited for already. */
const PATIENCE_MS = 5 * SECOND;

type Retry = <Result>(call: () => Promise<Result>) => Promise<Result>;

function retrying({ clock }: Pick<Platform, 'clock'>, what: string): Retry {
  return async (call) => {
    const until = clock.now() + PATIENCE_MS;
    for (let tries = 1; ; tries += 1) {
      try {
        return await call();
      } catch (error) {
        if (error instanceof StoreFault || error instanceof StorageError) throw error;
        const mayPass = (diagnose(error)?.kind ?? 'passing') === 'passing';
        if (!mayPass || tries === MOST_TRIES || clock.now() > until)
          throw new StoreFault(what, error);
      }
      await sleep(clock, FIRST_WAIT_MS * 2 ** (tries - 1));
    }
  };
}

function retryingRecords(records: Records, retry: Retry, what: string): Records {
  /** A write that threw may have happened, and must not then be taken for another's. */
  async function write(record: StoredRecord): Promise<boolean> {
    let tries = 0;
    const isWritten = await retry(() => {
      tries += 1;
      return records.write(record);
    });
    if (isWritten || tries === 1) return isWritten;
    const stored = await retry(() => records.read(record));
    if (stored !== null && stored.revision > record.revision)
      throw new StoreFault(what, new Error('a write may have been stored, or not'));
    return stored?.revision === record.revision && stored.body === record.body;
  }
  return {
    write,
    read: (key) => retry(() => records.read(key)),
    listActive: (collection) => retry(() => records.listActive(collection)),
    list: (collection, range) => retry(() => records.list(collection, range)),
    remove: (key) => retry(() => records.remove(key)),
  };
}

function retryingBlobs(blobs: Blobs, retry: Retry, what: string): Blobs {
  /** The writer cannot be called twice, and its own errors are not the store's. */
  const putFile: Blobs['putFile'] = async (key, write) => {
    let state = 'unwritten' as 'unwritten' | 'writing' | 'written';
    const watched = (path: string) => {
      state = 'writing';
      write(path);
      state = 'written';
    };
    const failure = await retry(() =>
      blobs.putFile(key, watched).catch((error: unknown) => {
        if (state === 'unwritten') throw error;
        return { error };
      }),
    );
    if (failure === undefined) return;
    if (state === 'written') throw new StoreFault(what, failure.error);
    nameDiskFault(what)(failure.error);
  };
  /** What has been read of a stream cannot be read again. */
  const putStream: Blobs['putStream'] = async (key, chunks) => {
    let state = 'unread' as 'unread' | 'reading' | 'read';
    async function* watched() {
      state = 'reading';
      for await (const chunk of chunks) {
        state = 'read';
        yield chunk;
        state = 'reading';
      }
      state = 'read';
    }
    const failure = await retry(() =>
      blobs.putStream(key, watched()).catch((error: unknown) => {
        if (state === 'unread') throw error;
        return { error: state === 'read' ? new StoreFault(what, error) : error };
      }),
    );
    if (failure !== undefined) throw failure.error;
  };
  return {
    putFile,
    putStream,
    put: (key, bytes) => retry(() => blobs.put(key, bytes)),
    get: (key) => retry(() => blobs.get(key)),
    remove: (key) => retry(() => blobs.remove(key)),
    list: (prefix) => retry(() => blobs.list(prefix)),
    removeAll: (prefix) => retry(() => blobs.removeAll(prefix)),
    readablePath: (key) => retry(() => blobs.readablePath(key)),
    sizeOf: (key) => retry(() => blobs.sizeOf(key)),
  };
}

/**
 * Does for stores on a disk what the SDK does on AWS: a call that fails is made again. One that
 * cannot pass, or keeps failing, throws a `StoreFault` whose message begins with `what`.
 */
export function withRetries(
  stores: Pick<Platform, 'records' | 'blobs' | 'clock'>,
  what: string,
): Pick<Platform, 'records' | 'blobs'> {
  const retry = retrying(stores, what);
  return {
    records: retryingRecords(stores.records, retry, what),
    blobs: retryingBlobs(stores.blobs, retry, what),
  };
}

/** For a stream that its maker can begin again, which the store cannot. */
export async function despitePassingFaults(put: () => Promise<void>): Promise<void> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await put();
    } catch (error) {
      const mayPass = error instanceof StoreFault && error.kind === 'passing';
      if (!mayPass || tries === TRIES_OF_A_STREAM) throw error;
    }
  }
}
