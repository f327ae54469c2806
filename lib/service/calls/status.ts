import type { CrawlCounts } from '../../crawl/frontier/frontier.js';
import { isSettled, projectIdOf } from '../../crawl/run/record.js';
import type { Digest, Person, RunRecord, RunState, WaitReason } from '../../crawl/run/record.js';
import { pauseEndOf } from '../../crawl/run/transitions.js';
import type { Ending } from '../../facts/ending.js';
import type { Summary } from '../../results/summary.js';
import { inSettingWords } from '../../settings/advice.js';
import type { Call } from '../accounts/caller.js';
import { archivedSummaryOf } from '../retention/archive.js';
import { isResultDamage, openResult } from '../run-result.js';
import { hasResultFile } from './results.js';

export interface Progress extends CrawlCounts {
  /** One line for a person. */
  message: string;
  leg: number;
  /** How many times a leg has taken the run up. */
  claims: number;
  /** What has been asked for, and will be obeyed at the next checkpoint. */
  requested: RunRecord['request'];
  /** ISO 8601: when a waiting run goes on, and when a paused one will be cancelled. */
  waitingUntil: string | null;
  pauseEndsAt: string | null;
  waitingFor: WaitReason | null;
  /** Between the last two checkpoints. Null unless it is crawling, and before it has been measured. */
  requestsPerSecond: number | null;
  /** A later leg is due, or has not made progress yet. */
  resuming: boolean;
  /** It has slowed down because the site refuses requests, or strains under them. */
  throttled: boolean;
  /** ISO 8601: the end of the site's Retry-After. */
  throttledUntil: string | null;
  /** The site's answers of 429, or of 503 with Retry-After. */
  throttledAnswers: number;
}

/** What the record alone tells of a run. */
export interface AuditRow extends Omit<Ending, 'state'> {
  runId: string;
  state: RunState;
  site: string;
  project: string | null;
  projectId: string | null;
  /** The partial run that this one takes further. */
  extends?: string;
  /** The audit of which this run checks a few URLs again. */
  recheckOf?: string;
  /** These two are absent for a full audit. */
  profile?: 'indexability';
  indexabilityStatus?: Digest['indexabilityStatus'];
  startedBy: Person | null;
  /** The schedule that started it. */
  scheduleId?: string;
  startedAt: string;
  endedAt: string | null;
  legs: number;
  pagesCrawled: number;
  /** These three are null without a result, and for one that was written before lists kept them. */
  score: number | null;
  pagesIndexable: number | null;
  findingsBySeverity: Digest['findingsBySeverity'] | null;
  hasResult: boolean;
  /** Its tables and files must be restored before they can be read. */
  archived: boolean;
  /** Null once the run has ended. */
  progress: Progress | null;
}

export interface SummarySoFar extends AuditRow {
  hasResult: false;
  formatVersion: 1;
  startUrls: string[];
  findingsByCode: Record<string, number>;
}

/** summary.json, and what the record adds. Its state is `analysing` while a new result is made. */
export interface FullSummary
  extends
    Omit<Summary, 'state' | 'project'>,
    Pick<
      AuditRow,
      | 'state'
      | 'project'
      | 'projectId'
      | 'startedBy'
      | 'scheduleId'
      | 'recheckOf'
      | 'profile'
      | 'indexabilityStatus'
      | 'archived'
      | 'progress'
    > {
  hasResult: true;
}

export type AuditStatus = SummarySoFar | FullSummary;

const NO_ANALYSIS = 'The analysis kept failing. Resuming the run tries it again.';

const WAITING = {
  site: 'Waiting',
  window: 'Outside its crawl windows, waiting',
  'daily-cap': "The day's pages are used, waiting",
};

const worded = (advice: string | null) => advice && inSettingWords(advice);
const isoOf = (at: number | null) => (at === null ? null : new Date(at).toISOString());

function activityOf(run: RunRecord): string {
  if (run.request !== null) return run.request === 'pause' ? 'Pausing' : 'Cancelling';
  if (run.storeFault !== undefined && run.state !== 'paused')
    return `Held up on the server, where ${run.storeFault}`;
  if (run.state === 'analysing') return 'Analysing';
  if (run.state === 'paused') return 'Paused';
  if (run.state === 'waiting')
    return `${WAITING[run.waitsFor ?? 'site']} until ${isoOf(run.dueAt) ?? 'the site allows more'}`;
  if (run.state === 'queued') return run.epoch === 0 ? 'Queued' : 'Resuming crawl';
  return run.epoch > 1 && run.round === undefined ? 'Resuming crawl' : 'Crawling';
}

function workersOf({ state, round, aloneBecause }: RunRecord): string {
  if (state !== 'crawling') return '';
  if (round !== undefined) return `, ${round.slices.length} workers`;
  return aloneBecause === undefined ? '' : `, on one worker because ${aloneBecause}`;
}

function isResuming({ state, epoch, lease, attempts, round }: RunRecord): boolean {
  if (state === 'crawling' ? round !== undefined : state !== 'queued') return false;
  return lease === null ? epoch > 0 : epoch > 1 && attempts > 0;
}

function paceOf({ state, pulse }: RunRecord) {
  const isUnderWay = state === 'crawling' || state === 'waiting';
  const heldUntil = isUnderWay ? (pulse?.heldUntil ?? null) : null;
  return {
    requestsPerSecond: state === 'crawling' ? (pulse?.requestsPerSecond ?? null) : null,
    throttled: heldUntil !== null || (state === 'crawling' && pulse?.isBackingOff === true),
    throttledUntil: isoOf(heldUntil),
    throttledAnswers: pulse?.throttledAnswers ?? 0,
  };
}

export function progressOf(run: RunRecord): Progress | null {
  if (isSettled(run)) return null;
  const { pagesDone, pagesQueued, checksDone, checksQueued } = run.counts;
  const pages = `${pagesDone.toLocaleString('en-US')} ${pagesDone === 1 ? 'page' : 'pages'}`;
  return {
    message: `${activityOf(run)}: ${pages} so far (leg ${run.leg}${workersOf(run)})`,
    leg: run.leg,
    claims: run.epoch,
    pagesDone,
    pagesQueued,
    checksDone,
    checksQueued,
    requested: run.request,
    waitingUntil: run.state === 'waiting' ? isoOf(run.dueAt) : null,
    waitingFor: run.state === 'waiting' ? (run.waitsFor ?? 'site') : null,
    pauseEndsAt: isoOf(pauseEndOf(run)),
    resuming: isResuming(run),
    ...paceOf(run),
  };
}

/** Takes a run as `access.ts` hands it out. */
export function rowOf(run: RunRecord): AuditRow {
  const { runId, state, settings, ending, digest, project } = run;
  const { startUrls, listUrls, sitemapUrls, feedUrls } = settings;
  const hasResult = run.resultKey !== null;
  return {
    runId,
    state,
    stopReason: ending?.stopReason ?? null,
    stopMessage: isSettled(run) && !hasResult ? NO_ANALYSIS : worded(ending?.stopMessage ?? null),
    site: startUrls[0] ?? sitemapUrls[0] ?? feedUrls[0] ?? listUrls[0] ?? '',
    project,
    projectId: projectIdOf(run),
    extends: run.reuses?.takes === 'everything' ? run.reuses.runId : undefined,
    recheckOf: run.isSpotCheck && run.baselineRunId,
    profile: run.indexability && 'indexability',
    indexabilityStatus: digest?.indexabilityStatus,
    startedBy: run.startedBy ?? null,
    scheduleId: run.scheduleId,
    startedAt: new Date(run.createdAt).toISOString(),
    endedAt: isoOf(run.endedAt),
    legs: run.leg,
    pagesCrawled: digest?.pagesCrawled ?? run.counts.pagesDone,
    score: digest?.score ?? null,
    pagesIndexable: digest?.pagesIndexable ?? null,
    findingsBySeverity: digest?.findingsBySeverity ?? null,
    hasResult,
    archived: run.archivedAt !== undefined,
    progress: progressOf(run),
  };
}

async function summaryOf(call: Call, run: RunRecord): Promise<Summary | null> {
  if (run.archivedAt !== undefined) return archivedSummaryOf(call.platform, run.runId);
  if (!(await hasResultFile(call, run))) return null;
  const result = await openResult(call.platform, run);
  try {
    return result.summary();
  } finally {
    result.close();
  }
}

/** Takes a run as `access.ts` hands it out. */
export async function statusOf(call: Call, run: RunRecord): Promise<AuditStatus> {
  const row = rowOf(run);
  const summary = await summaryOf(call, run).catch((error: unknown) => {
    // The run must stay in sight, to be analysed again or deleted.
    if (isResultDamage(error)) return null;
    throw error;
  });
  if (summary === null) {
    const { startUrls } = run.settings;
    return { formatVersion: 1, ...row, hasResult: false, startUrls, findingsByCode: {} };
  }
  const { state, project, projectId, startedBy, archived, progress } = row;
  const { slowness } = summary;
  return {
    ...summary,
    stopMessage: worded(summary.stopMessage),
    notes: summary.notes.map(inSettingWords),
    slowness: slowness && { ...slowness, advice: inSettingWords(slowness.advice) },
    recheckOf: row.recheckOf,
    scheduleId: row.scheduleId,
    profile: row.profile,
    indexabilityStatus: row.indexabilityStatus,
    state,
    project,
    projectId,
    startedBy,
    hasResult: true,
    archived,
    progress,
  };
}
