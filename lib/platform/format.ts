/** Something stored cannot be read back: it is missing, damaged or from a later release. */
export class StorageError extends Error {
  override name = 'StorageError';
}

/** It is whole, so nothing may replace it. */
class TooNew extends StorageError {}

export function isDamage(error: unknown): error is StorageError {
  return error instanceof StorageError && !(error instanceof TooNew);
}

/** Null in the place of what is missing or damaged. */
export function unlessDamaged<Value>(read: () => Value | Promise<Value>): Promise<Value | null> {
  return Promise.resolve()
    .then(read)
    .catch((error: unknown) => {
      if (isDamage(error)) return null;
      throw error;
    });
}

/** A remote database was still being read when the time for that ran out. */
export class ReadTimeout extends Error {
  override name = 'ReadTimeout';
}

/** Parses stored JSON that carries a `formatVersion`, and refuses what a later release wrote. */
export function parseVersioned(json: string, newestKnown: number, what: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (cause) {
    throw new StorageError(`${what} is damaged.`, { cause });
  }
  const version = (value as { formatVersion?: unknown } | null)?.formatVersion;
  if (typeof version !== 'number') throw new StorageError(`${what} is damaged.`);
  assertReadable(version, newestKnown, what);
  return value;
}

export function assertReadable(version: number, newestKnown: number, what: string): void {
  if (version <= newestKnown) return;
  throw new TooNew(
    `${what} has format version ${version}, and this Legwork reads up to ${newestKnown}. Upgrade Legwork.`,
  );
}
