import { createHash } from 'node:crypto';
import { oneLine } from '../../alerts/message.js';
import { clip } from '../../audit/format.js';
import type { Platform } from '../../platform/ports.js';
import { HOUR, MINUTE } from '../../platform/time.js';
import type { Service } from '../accounts/caller.js';
import { findProject, type Project } from '../projects/projects.js';
import { refused, sendMail, sendWebhook, type Sending } from './channels.js';
import { changeOutbox, outboxRecord, type Delivery, type Outbox } from './outbox.js';

export const MAX_ATTEMPTS = 8;
/** Far longer than a send may take. */
const CLAIM_MS = 5 * MINUTE;
const REASON_LENGTH = 400;

export interface Pass {
  /** No send begins after this time, or once the signal has fired. */
  until: number;
  signal?: AbortSignal;
  /** Does not wait out the pause after a failed attempt. */
  isEager?: boolean;
}

export function pauseAfter(attempts: number): number {
  return Math.min(6 * HOUR, MINUTE * 3 ** (attempts - 1));
}

function isDue({ state, claim, retryAt }: Delivery, now: number, { isEager }: Pass): boolean {
  return state === 'pending' && (claim?.until ?? 0) <= now && (isEager === true || retryAt <= now);
}

const attemptsFor = ({ kind }: Delivery) => (kind === 'test' ? 1 : MAX_ATTEMPTS);

function changeDelivery(
  platform: Platform,
  id: string,
  index: number,
  change: (delivery: Delivery) => Partial<Delivery> | null,
): Promise<Outbox | null> {
  return changeOutbox(platform, id, (outbox) => {
    const delivery = outbox?.deliveries[index];
    const changes = delivery && change(delivery);
    if (!outbox || !delivery || !changes) return outbox;
    const changed = { ...delivery, ...changes, at: platform.clock.now() };
    return { ...outbox, deliveries: outbox.deliveries.with(index, changed) };
  });
}

async function send(
  service: Service,
  project: Project,
  outbox: Outbox,
  delivery: Delivery,
  key: string,
) {
  const { channel, to, kind } = delivery;
  const message = outbox.messages[delivery.message];
  if (message === undefined || (project.alerts?.enabled === false && kind !== 'test')) {
    return refused('Alerts were switched off before it could be sent.');
  }
  if (channel === 'mail') return sendMail(service, message, to);
  const webhook = project.webhooks?.find(({ name }) => name === to);
  const id = `msg_${createHash('sha256').update(key).digest('hex').slice(0, 32)}`;
  return sendWebhook(service, message, webhook, id);
}

function markOf(delivery: Delivery, outcome: Sending | Error, now: number): Partial<Delivery> {
  const worded = (reason: string) => clip(oneLine(reason), REASON_LENGTH);
  if ('kind' in outcome) {
    const reason = outcome.kind === 'sent' ? null : worded(outcome.reason);
    return { state: outcome.kind, reason, claim: null };
  }
  return {
    state: delivery.attempts < attemptsFor(delivery) ? 'pending' : 'failed',
    reason: worded(outcome.message),
    retryAt: now + pauseAfter(delivery.attempts),
    claim: null,
  };
}

/** Claims, sends and marks. A process that dies before the mark leaves a claim that lapses. */
async function attempt(service: Service, project: Project, id: string, index: number, pass: Pass) {
  const { platform } = service;
  const { clock } = platform;
  const owner = platform.randomId();
  const outbox = await changeDelivery(platform, id, index, (delivery) => {
    if (!isDue(delivery, clock.now(), pass)) return null;
    if (delivery.attempts >= attemptsFor(delivery)) {
      return { state: 'failed', reason: 'The process ended while sending it.', claim: null };
    }
    return { attempts: delivery.attempts + 1, claim: { owner, until: clock.now() + CLAIM_MS } };
  });
  const claimed = outbox?.deliveries[index];
  if (!outbox || claimed?.claim?.owner !== owner) return outbox;
  const key = `${id} ${outbox.createdAt} ${index}`;
  const outcome = await send(service, project, outbox, claimed, key).catch(
    (error: unknown) => new Error((error as Error).message),
  );
  return changeDelivery(platform, id, index, (delivery) =>
    delivery.claim?.owner === owner ? markOf(delivery, outcome, clock.now()) : null,
  );
}

/** Gives each delivery that is due one attempt, and returns the outbox as it then is. */
export async function deliver(service: Service, id: string, outbox: Outbox, pass: Pass) {
  const { platform } = service;
  const due = [...outbox.deliveries.entries()]
    .filter(([, delivery]) => isDue(delivery, platform.clock.now(), pass))
    // Those that keep timing out must not use up the time of the others.
    .sort(([, one], [, other]) => one.attempts - other.attempts);
  if (due.length === 0) return outbox;
  const project = await findProject(platform, outbox.account, { id: outbox.projectId });
  if (project === null) {
    await outboxRecord(platform, id).remove();
    return null;
  }
  let latest: Outbox | null = outbox;
  for (const [index] of due) {
    if (platform.clock.now() > pass.until || pass.signal?.aborted) break;
    latest = await attempt(service, project, id, index, pass);
  }
  return latest;
}
