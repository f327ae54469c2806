/** `passing` is also what is not understood. */
export type FaultKind = 'full' | 'denied' | 'damaged' | 'passing';

/** Primary result codes, which are the low byte of an extended one. libsql names only some of those. */
const SQLITE = {
  busy: 5,
  readOnly: 8,
  io: 10,
  corrupt: 11,
  full: 13,
  cantOpen: 14,
  notADatabase: 26,
};

const KINDS: [(string | number)[], FaultKind, string][] = [
  [['ENOSPC', SQLITE.full], 'full', 'the disk is full'],
  [['EDQUOT'], 'full', 'the disk quota is used up'],
  [['EFBIG'], 'full', 'a file has reached the size limit'],
  [['EROFS'], 'denied', 'the file system is read-only'],
  [['EACCES', 'EPERM', SQLITE.readOnly, SQLITE.cantOpen], 'denied', 'permission is denied'],
  [[SQLITE.corrupt, SQLITE.notADatabase], 'damaged', 'the database is damaged'],
  [[SQLITE.busy], 'passing', 'another process keeps the database locked'],
  [['EMFILE', 'ENFILE'], 'passing', 'too many files are open'],
  [['EIO', SQLITE.io], 'passing', 'the disk gave an I/O error'],
];

/** Null for an error that says nothing about a disk or a database. */
export function diagnose(error: unknown): { kind: FaultKind; reason: string } | null {
  const { code = '', rawCode } = error as { code?: string; rawCode?: number };
  const known = KINDS.find(([codes]) =>
    codes.includes(rawCode === undefined ? code : rawCode & 0xff),
  );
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
