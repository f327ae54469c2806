import { createHash } from 'node:crypto';
import type { Platform, Records } from '../../platform/ports.js';
import { HOUR } from '../../platform/time.js';
import { bodyOf, recordsIn, VersionedRecord } from '../../platform/versioned-record.js';
import type { Member } from './division.js';

const COLLECTION = 'hosts';
const FORMAT_VERSION = 1;

/** The last time that the host turned a member away, and what that member did about it. */
export interface Refusal {
  at: number;
  backOffMs: number;
  /** What Retry-After asked for. */
  heldUntil: number;
}

export interface HostRecord {
  members: Member[];
  refusal: Refusal | null;
  writtenAt: number;
}

/** A site with and without `www.` is as good as always one server. */
export function sharedNameOf(host: string): string {
  return host.replace(/^www\./, '');
}

/** Each account has its own, so that none can see or slow another's runs. It names neither. */
export function hostRecord(records: Records, account: string, sharedName: string) {
  const id = createHash('sha256')
    .update(JSON.stringify([account, sharedName]))
    .digest('hex');
  const key = { collection: COLLECTION, id: id.slice(0, 32) };
  return new VersionedRecord<HostRecord>(records, key, FORMAT_VERSION);
}

/** A member that joins just as its record goes writes it anew at its next look. */
export async function forgetQuietHosts({ records, clock }: Platform, until: number): Promise<void> {
  for await (const stored of recordsIn(records, COLLECTION)) {
    if (clock.now() > until) return;
    const { writtenAt } = bodyOf(stored, FORMAT_VERSION) as HostRecord;
    if (clock.now() - writtenAt > HOUR) await records.remove(stored);
  }
}
