import { isSettled } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import type { Service } from '../accounts/caller.js';
import { tellOwner } from '../alerts/tell-owner.js';
import { whyUnused } from '../connectors/unused.js';
import { findProject } from '../projects/projects.js';
import type { Schedule } from './record.js';

export interface Objection {
  /** For the crawl log. */
  reason: string;
  /** No later run starts either. */
  endsSchedule: boolean;
}

type Rule = (service: Service, schedule: Schedule) => Promise<Objection | null>;

const projectIsGone: Rule = async ({ platform }, { account, projectId }) =>
  (await findProject(platform, account, { id: projectId })) === null
    ? { reason: 'Its project was deleted.', endsSchedule: true }
    : null;

/** It was ended between a try that died and the next. */
const hasEnded: Rule = (_service, { endReason }) =>
  Promise.resolve(endReason === null ? null : { reason: endReason, endsSchedule: false });

const lastRunIsGoing: Rule = async ({ platform }, { lastRunId }) => {
  const run = lastRunId === null ? null : await new RunStore(platform, lastRunId).read();
  if (run === null || isSettled(run)) return null;
  return { reason: `Run ${run.runId} was still ${run.state}.`, endsSchedule: false };
};

const contentIsUnused: Rule = async (service, schedule) => {
  const { id, account, projectId, recurrence, indexability, createdAt, createdBy } = schedule;
  if (indexability !== null || !['daily', 'weekly'].includes(recurrence.frequency)) return null;
  const project = await findProject(service.platform, account, { id: projectId });
  if (project?.settings.purpose !== 'content') return null;
  const why = await whyUnused(service.platform, projectId, createdAt);
  if (why === null) return null;
  const reason = `It was stopped as unused: ${why}.`;
  await tellOwner(service, {
    project,
    person: createdBy,
    key: `${id}.unused`,
    subject: 'unused schedule stopped',
    sentences: [
      `The ${recurrence.frequency} schedule ${id} no longer crawls this content project.`,
      reason,
      'You can schedule it again. A connector that runs after every crawl keeps a schedule going.',
    ],
  });
  return { reason, endsSchedule: true };
};

/** Asked in order before each scheduled run. The first objection stands. */
const RULES: Rule[] = [hasEnded, projectIsGone, contentIsUnused, lastRunIsGoing];

export async function objectionTo(service: Service, schedule: Schedule) {
  for (const rule of RULES) {
    const objection = await rule(service, schedule);
    if (objection !== null) return objection;
  }
  return null;
}
