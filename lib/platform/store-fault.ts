/** `passing` is also what is not understood. */
export type FaultKind = 'full' | 'denied' | 'damaged' | 'passing';

const KINDS: [RegExp, FaultKind, string][] = [
  [/^(?:ENOSPC|SQLITE_FULL)/, 'full', 'the disk is full'],
  [/^EDQUOT/, 'full', 'the disk quota is used up'],
  [/^EFBIG/, 'full', 'a file has reached the size limit'],
  [/^EROFS/, 'denied', 'the file system is read-only'],
  [/^(?:EACCES|EPERM|SQLITE_(?:READONLY|CANTOPEN|PERM))/, 'denied', 'permission is denied'],
  [/^SQLITE_(?:CORRUPT|NOTADB)/, 'damaged', 'the database is damaged'],
  [/^SQLITE_(?:BUSY|LOCKED)/, 'passing', 'another process keeps the database locked'],
  [/^(?:EMFILE|ENFILE)/, 'passing', 'too many files are open'],
  [/^(?:EIO|SQLITE_IOERR)/, 'passing', 'the disk gave an I/O error'],
];

/** Null for an error that says nothing about a disk or a database. */
export function diagnose(error: unknown): { kind: FaultKind; reason: string } | null {
  const { code } = error as { code?: unknown };
  const known = KINDS.find(([codes]) => typeof code === 'string' && codes.test(code));
  return known === undefined ? null : { kind: known[1], reason: known[2] };
}

/** A disk or a store does not work now. That is not the run's fault, and nothing stored is lost. */
export class StoreFault extends Error {
  override name = 'StoreFault';
  readonly kind: FaultKind;
  /** Names no path, so callers may be told. */
  readonly reason: string;

  /** `what` is such as "The report cannot be written to /out". */
  constructor(what: string, cause: unknown) {
    const known = diagnose(cause);
    super(`${what}: ${known?.reason ?? (cause as Error).message.replace(/\.$/, '')}.`, { cause });
    this.kind = known?.kind ?? 'passing';
    this.reason = known?.reason ?? 'the store keeps failing';
  }
}

/** For `catch`: names a fault of the disk, and lets any other error through. */
export function nameDiskFault(what: string): (error: unknown) => never {
  return (error) => {
    const kind = diagnose(error)?.kind;
    throw kind === undefined || kind === 'damaged' ? error : new StoreFault(what, error);
  };
}
