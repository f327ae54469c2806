import { FOR_THE_OWNER } from '../../alerts/run-messages.js';
import type { Message } from '../../alerts/message.js';
import { addressEnd } from '../../alerts/audience.js';
import type { Person } from '../../crawl/run/record.js';
import { SECOND } from '../../platform/time.js';
import type { Service } from '../accounts/caller.js';
import type { Project } from '../projects/projects.js';
import { audienceOf } from './audience.js';
import { deliver } from './deliver.js';
import { changeOutbox, emptyOutbox, outboxIdOf, withDeliveries } from './outbox.js';
import { tellsOfSchedules } from './owed.js';

const SENDING_MS = 10 * SECOND;

export interface OwnersNews {
  project: Project;
  person: Person;
  /** News with one key is sent once. */
  key: string;
  subject: string;
  /** Plain text. */
  sentences: string[];
}

/** For trouble that no run shows. What cannot be sent now is left to `notifyOwed`. */
export async function tellOwner(service: Service, news: OwnersNews): Promise<void> {
  const { platform } = service;
  const { project, person, key, subject, sentences } = news;
  if (!tellsOfSchedules(project)) return;
  const now = platform.clock.now();
  const ending: Message = {
    kind: 'error',
    project: project.name,
    runId: null,
    at: new Date(now).toISOString(),
    headline: subject,
    sentences,
    news: [],
    facts: [],
    reportUrl: null,
    footer: FOR_THE_OWNER,
  };
  const addressed = addressEnd(audienceOf(project, person), { alert: null, ending });
  const id = outboxIdOf(project.id, `owner ${key}`);
  const outbox = await changeOutbox(
    platform,
    id,
    (current) => current ?? withDeliveries(emptyOutbox(project, now), addressed, now),
  );
  if (outbox !== null) await deliver(service, id, outbox, { until: now + SENDING_MS });
}
