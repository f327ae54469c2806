import { createHash } from 'node:crypto';
import type { Addressed } from '../../alerts/audience.js';
import { subjectOf, type Message } from '../../alerts/message.js';
import type { Platform } from '../../platform/ports.js';
import { bodyOf, recordsIn, VersionedRecord } from '../../platform/versioned-record.js';

const COLLECTION = 'outboxes';
const FORMAT_VERSION = 1;

export const DELIVERY_STATES = ['pending', 'sent', 'refused', 'failed'] as const;

/** The marker of one message for one recipient. */
export interface Delivery extends Omit<Addressed, 'message'> {
  /** Its place in `messages`. */
  message: number;
  kind: Message['kind'];
  subject: string;
  /** `refused` by the receiver or for a lack in the setup; `failed` after the last attempt. */
  state: (typeof DELIVERY_STATES)[number];
  /** Why the last attempt did not succeed. */
  reason: string | null;
  attempts: number;
  /** When it last changed. */
  at: number;
  retryAt: number;
  /** Held while one process sends. */
  claim: { owner: string; until: number } | null;
}

/** What is to be said about one run, or one other matter, and to whom it has been. */
export interface Outbox {
  account: string;
  projectId: string;
  createdAt: number;
  /** The next event of its run to write about. Null when no more is to come. */
  awaits: 'start' | 'end' | null;
  /** The run ended without a result, so resuming it can still bring news. */
  lacksResult?: boolean;
  /** Failed attempts to read the run's result. */
  faults?: { count: number; retryAt: number };
  /** Opens the run's report. */
  link?: { token: string; until: number };
  /** When the tests before this one were sent. */
  earlierTests?: number[];
  /** Emptied once all is sent. */
  messages: Message[];
  deliveries: Delivery[];
}

export function emptyOutbox(project: { account: string; id: string }, createdAt: number): Outbox {
  const { account, id: projectId } = project;
  return { account, projectId, createdAt, awaits: null, messages: [], deliveries: [] };
}

export function withDeliveries(outbox: Outbox, addressed: Addressed[], now: number): Outbox {
  const messages = [...new Set([...outbox.messages, ...addressed.map(({ message }) => message)])];
  const added = addressed.map(({ message, ...address }): Delivery => {
    const about = { kind: message.kind, subject: subjectOf(message) };
    const untried = { reason: null, attempts: 0, at: now, retryAt: now, claim: null };
    return {
      ...address,
      ...about,
      ...untried,
      message: messages.indexOf(message),
      state: 'pending',
    };
  });
  return { ...outbox, messages, deliveries: [...outbox.deliveries, ...added] };
}

const isOwed = ({ awaits, deliveries }: Outbox) =>
  awaits !== null || deliveries.some(({ state }) => state === 'pending');

/** A run's outbox has the run's id. */
export function outboxIdOf(projectId: string, key: string): string {
  return `project:${projectId}:${createHash('sha256').update(key).digest('hex').slice(0, 32)}`;
}

export function outboxRecord({ records }: Platform, id: string) {
  return new VersionedRecord<Outbox>(records, { collection: COLLECTION, id }, FORMAT_VERSION);
}

/** The record is active for as long as something is owed. Returning null or the same outbox writes nothing. */
export function changeOutbox(
  platform: Platform,
  id: string,
  change: (current: Outbox | null) => Outbox | null,
): Promise<Outbox | null> {
  const tidied = (current: Outbox | null) => {
    const changed = change(current);
    if (changed === null || changed === current || isOwed(changed)) return changed;
    return { ...changed, messages: [] };
  };
  return outboxRecord(platform, id).update(tidied, { active: isOwed });
}

export async function owedOutboxes({ records }: Platform) {
  const stored = await records.listActive(COLLECTION);
  return stored.map((each) => ({
    id: each.id,
    read: () => bodyOf(each, FORMAT_VERSION) as Outbox,
  }));
}

/** Those that belong to no run. */
export async function removeOutboxesOf(platform: Platform, projectId: string): Promise<void> {
  const prefix = `project:${projectId}:`;
  for await (const { id } of recordsIn(platform.records, COLLECTION, { after: prefix })) {
    if (!id.startsWith(prefix)) return;
    await outboxRecord(platform, id).remove();
  }
}
