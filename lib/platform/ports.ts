import type { Bill, Usage } from '../facts/usage.js';
import type { DatabaseSource } from '../sqlite/source.js';

export interface RecordKey {
  collection: string;
  id: string;
}

export interface StoredRecord extends RecordKey {
  /** 1 for a new record, and one more with each write. */
  revision: number;
  /** JSON text. */
  body: string;
  /** Puts the record in the sparse index that `listActive` reads. */
  active: boolean;
}

export interface RecordRange {
  /** Begins with the id that follows this one in the chosen order. */
  after?: string;
  limit: number;
  descending?: boolean;
}

export interface Records {
  /** Sees every write that has finished. */
  read(key: RecordKey): Promise<StoredRecord | null>;
  /**
   * Stores the record only if the stored revision is one less (none, for revision 1), and says
   * whether it did. When it throws, the write may have happened all the same.
   */
  write(record: StoredRecord): Promise<boolean>;
  /** In order of id, each as `read` gives it. One that has only just become active may be missing. */
  listActive(collection: string): Promise<StoredRecord[]>;
  /** In order of id, active or not. Sees every write that has finished. Fewer than `limit` only at the end. */
  list(collection: string, range: RecordRange): Promise<StoredRecord[]>;
  /** Succeeds also when there is no such record. */
  remove(key: RecordKey): Promise<void>;
}

/** Keys are paths with `/`. A blob appears whole or not at all. */
export interface Blobs {
  put(key: string, bytes: Uint8Array): Promise<void>;
  get(key: string): Promise<Buffer | null>;
  /** Succeeds also when there is no such blob. */
  remove(key: string): Promise<void>;
  /** The keys under a prefix that ends in `/`, in order. */
  list(prefix: string): Promise<string[]>;
  /** Removes every blob under a prefix that ends in `/`. */
  removeAll(prefix: string): Promise<void>;
  /** Lets `write` make a file at the path it is given, and stores that file. */
  putFile(key: string, write: (path: string) => void): Promise<void>;
  /** Stores what `chunks` gives, without a copy on the disk. A chunk is used up before the next is asked for. */
  putStream(key: string, chunks: Iterable<Buffer> | AsyncIterable<Buffer>): Promise<void>;
  /** A path at which the blob can be read, and must not be changed. */
  readablePath(key: string): Promise<string | null>;
  /** Like `readablePath`, for an SQLite file under a key that is used once. A large one is not fetched whole. */
  readableDatabase?(key: string): Promise<DatabaseSource | null>;
  /** In bytes; null when there is no such blob. */
  sizeOf(key: string): Promise<number | null>;
  /** A short-lived URL from which anyone can download the blob. Absent where blobs are files. */
  signedUrl?(key: string, fileName: string): Promise<string>;
}

/** Only a hint to look at a run's record: it may be late, doubled or lost. */
export interface RunMessage {
  runId: string;
  step: 'leg' | 'analysis';
}

export interface Queue {
  send(message: RunMessage): Promise<void>;
}

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Calls back once, unless the function it returns is called first. */
  after(ms: number, callback: () => void): () => void;
}

/** Lets a lease lapse at once when its process is known to be gone. */
export interface Processes {
  /** Names this process; null where others could not look it up. */
  readonly self: string | null;
  isGone(process: string): boolean;
}

export interface Timing {
  checkpointMs: number;
  /** How long after its last checkpoint a leg's lease can be taken over. */
  leaseMs: number;
  /** Analysis cannot renew its lease while it computes, so it gets a longer one. */
  analysisLeaseMs: number;
  sweepEveryMs: number;
  /** The sweep revives a run only when its record has not been written for this long. */
  reviveAfterMs: number;
  deadAfterMs: number;
  maxFruitlessAttempts: number;
}

/** Counts what is paid for. Each write of a run's record moves the count so far onto that run. */
export interface Meter {
  /** What has not been moved yet, the write that will move it included. */
  read(): Usage;
  deduct(moved: Usage): void;
  /** For a summary: adds what is still to be spent on storing it, and prices the whole. */
  bill(usage: Usage, blobsToCome: number): Bill;
}

/** Keeps the secrets in settings unreadable while they are stored. */
export interface Secrets {
  seal(secret: string): string;
  open(sealed: string): string;
  /** The operator's environment; empty where callers must not read it. */
  readonly environment: Readonly<Record<string, string | undefined>>;
}

/** One mail to one recipient. */
export interface Mail {
  to: string;
  subject: string;
  text: string;
  html: string;
}

export interface Mailer {
  /** `refused` is final, and its reason is for the user. What may pass, such as throttling, throws. */
  send(mail: Mail): Promise<{ kind: 'sent' } | { kind: 'refused'; reason: string }>;
}

/** Wakes a schedule at its next instant, perhaps late or twice. Each schedule has one trigger at most. */
export interface Triggers {
  set(scheduleId: string, dueAt: number): Promise<void>;
  /** Succeeds also when there is none. */
  clear(scheduleId: string): Promise<void>;
}

export interface Platform {
  records: Records;
  blobs: Blobs;
  queue: Queue;
  clock: Clock;
  processes: Processes;
  timing: Timing;
  secrets: Secrets;
  /** Absent where nothing is paid for. */
  meter?: Meter;
  /** Absent where no way to send mail is set up. */
  mailer?: Mailer;
  /** Absent where a worker watches the schedules itself. */
  triggers?: Triggers;
  /** Among how many workers a fast crawl may be shared out. Absent where there are none. */
  maxWorkers?: number;
  /** Compresses on another thread. Absent where there is no core to spare, or time is simulated. */
  gzipAside?: (bytes: Buffer, level: number) => Promise<Buffer>;
  /** Lower-case letters and digits, never the same twice. */
  randomId(): string;
}
