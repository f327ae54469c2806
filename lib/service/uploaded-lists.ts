import type { Platform } from '../platform/ports.js';
import { DAY } from '../platform/time.js';
import { Refusal } from './refusal.js';
import type { ListReading } from './setting-files.js';
import { recordsIn, VersionedRecord } from '../platform/versioned-record.js';

const COLLECTION = 'uploaded-lists';
const FORMAT_VERSION = 1;
const KEPT_MS = DAY;
/** An id begins with the list's expiry, so the expired ones come first in their collection. */
const LIST_ID = /^lst_([\da-z]{9})_[\da-z]{1,64}$/;

export interface UploadedList {
  account: string;
  projectId: string | null;
  urls: string[];
  list: ListReading;
}

const expiryOf = (listId: string) => parseInt(LIST_ID.exec(listId)?.[1] ?? '0', 36);

function recordOf({ records }: Platform, id: string) {
  return new VersionedRecord<UploadedList>(records, { collection: COLLECTION, id }, FORMAT_VERSION);
}

export async function storeUploadedList(platform: Platform, list: UploadedList) {
  const expiresAt = platform.clock.now() + KEPT_MS;
  const listId = `lst_${expiresAt.toString(36).padStart(9, '0')}_${platform.randomId()}`;
  await recordOf(platform, listId).create(list, { active: false });
  return { listId, expiresAt };
}

export async function readUploadedList(
  platform: Platform,
  listId: string,
  isVisible: (list: UploadedList) => boolean,
): Promise<UploadedList> {
  const isCurrent = expiryOf(listId) > platform.clock.now();
  const list = isCurrent ? await recordOf(platform, listId).read() : null;
  if (list !== null && isVisible(list)) return list;
  const shown = JSON.stringify(listId);
  throw new Refusal('not-found', `There is no list ${shown}. An upload is kept for a day.`);
}

export async function forgetOldLists({ records, clock }: Platform, until: number): Promise<void> {
  // One at a time, as each can be megabytes.
  for await (const stored of recordsIn(records, COLLECTION, { limit: 1 })) {
    if (expiryOf(stored.id) > clock.now() || clock.now() > until) return;
    await records.remove(stored);
  }
}
