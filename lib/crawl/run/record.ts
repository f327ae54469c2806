import { END_STATES, type Ending, type EndState } from '../../facts/ending.js';
import type { IndexabilityStatus } from '../../facts/indexability.js';
import type { Usage } from '../../facts/usage.js';
import type { AddressPolicy } from '../../fetch/http.js';
import type { IndexabilitySettings } from '../../settings/indexability.js';
import type { Settings } from '../../settings/settings.js';
import type { CrawlCounts } from '../frontier/frontier.js';
import type { JournalPointer } from '../journal.js';
import type { Effort } from '../task.js';
import type { Pulse } from '../traffic.js';

export const RUN_FORMAT_VERSION = 1;

/** Lambda drops a chain of invocations through SQS at 16, so legs come in short chains. */
export const LEGS_PER_CHAIN = 5;

export type RunState = 'queued' | 'crawling' | 'waiting' | 'paused' | 'analysing' | EndState;

export const WAIT_REASONS = ['site', 'window', 'daily-cap'] as const;
export type WaitReason = (typeof WAIT_REASONS)[number];

export interface Lease {
  /** Random for each claim. */
  owner: string;
  process: string | null;
  expiresAt: number;
}

/** The task that an isolating leg or worker last named, and how many have died while fetching it. */
export interface Suspect {
  key: string;
  deaths: number;
  isInFlight: boolean;
}

/** One worker's part of a round. */
export interface Slice {
  /** Random for each claim. Null before the first. */
  owner: string | null;
  claims: number;
  /** Claims since the last progress. */
  attempts: number;
  suspect: Suspect | null;
  effort: Effort;
  requestsPerSecond: number | null;
  /** `gave-up`: the site is down, or turns the worker away, which is for a leg to judge. */
  end: 'done' | 'gave-up' | null;
}

/** While its workers crawl, the run's lease is held under the round's id. */
export interface Round {
  id: string;
  slices: Slice[];
  /** For how long the workers start requests. */
  workMs: number;
  /** When the first of them began. */
  startedAt: number | null;
  /** Set when the state machine has seen every worker end. */
  isOver?: true;
}

/** The account of the command line and the library, and of whatever names none. */
export const DEFAULT_ACCOUNT = 'default';

export interface Person {
  name: string;
  email: string | null;
}

/** What lists and trends show of a result, so that they need not open it. */
export interface Digest {
  score: number | null;
  pagesCrawled: number;
  pagesIndexable: number;
  findingsBySeverity: Record<'error' | 'warning' | 'notice', number>;
  indexabilityStatus?: IndexabilityStatus;
}

/** How far an analysis in several steps has come. */
export interface Draft {
  resultKey: string;
  digest?: Digest;
  /** Set while the file lacks its links and indexes: the key of the links' numbers. */
  owesLinks?: string;
  /** The result file is still to be compared with the baseline. */
  owesComparison: boolean;
  /** The names of the output files that are stored. */
  published: string[];
}

/** How far the analysis of a large run has read the journal, and where what it took from it lies. */
export interface Reading {
  deltas: number;
  isDone: boolean;
  /** Of the link graph. Null before the first step. */
  linksKey: string | null;
  /** The parts that each step stored of the pages' other facts. */
  pages: { owner: string; count: number }[];
  /** How often one of those was lost. */
  restarts: number;
}

/** The one truth about a run. Times are milliseconds since 1970. */
export interface RunRecord {
  formatVersion: typeof RUN_FORMAT_VERSION;
  runId: string;
  state: RunState;
  settings: Settings;
  addressPolicy: AddressPolicy;
  account?: string;
  /** The project's name when the run began. */
  project: string | null;
  /** Where this is absent, a project's id is that name. */
  projectId?: string;
  startedBy?: Person;
  /** The schedule that started it. */
  scheduleId?: string;
  /** Where its legs run, when that is not the deployment's home. */
  region?: string;
  /** A server drives it, and no command waits for it. */
  isServed?: true;
  /** A second look at a few URLs, which never becomes a baseline. */
  isSpotCheck?: true;
  /** The inputs of an indexability run. A key that is limited to a project has that project's own baselines. */
  indexability?: IndexabilitySettings & { keyProjectId?: string };
  /** The run whose results stand in for requests: all, in an extension, or those that `lastmod` vouches for. */
  reuses: { runId: string; takes: 'everything' | 'unmodified' } | null;
  /** The run that this one is compared with, fixed at its start. */
  baselineRunId?: string;
  createdAt: number;
  endedAt: number | null;

  /** The leg that is running or due, from 1. A revived leg keeps the number of the one that died. */
  leg: number;
  /** Counts claims. */
  epoch: number;
  lease: Lease | null;
  /** When a `waiting` run goes on. */
  dueAt: number | null;
  /** Why it waits. Where this is absent, the site asked it to. */
  waitsFor?: WaitReason;
  /** It began outside its windows, or on a host that others were crawling, so its first leg checks the start URLs. */
  owesFirstLook?: true;
  pausedAt?: number;
  /** What a caller has asked of the leg that holds the lease. */
  request: 'pause' | 'cancel' | null;

  journal: JournalPointer;
  counts: CrawlCounts;
  /** As of the last checkpoint. */
  pulse?: Pulse;
  /** The site's cookies, sealed. They are here, not in the journal, so that they go when the crawl ends. */
  cookies: string | null;
  /** The last write by a leg or an analysis. */
  checkpointAt: number;
  /** How its store failed the last leg or analysis. It goes with the next claim. */
  storeFault?: string;
  /** How often damage to the journal has been mended. */
  mends?: number;
  /** Claims since the last progress. */
  attempts: number;
  /** Time under a lease since the last progress, counted up to `stalledAsOf`. */
  stalledMs: number;
  stalledAsOf: number;
  suspect: Suspect | null;
  /** A cluster's round, from when a leg hands it out until the next leg has merged it. */
  round?: Round;
  /** How much of this leg's time rounds have used. */
  legSpentMs?: number;
  /** After a round that went wrong, no leg before this one hands out another. */
  aloneUntilLeg?: number;
  /** Why it is no cluster crawl, although its speed asks for one. */
  aloneBecause?: string;

  /** Set from `analysing` on: the state that the run will end in, and why. */
  ending: Ending | null;
  /** A settled run without one is `failed`, whatever its ending: every analysis of it crashed. */
  resultKey: string | null;
  digest?: Digest;
  /** Set between two steps of an analysis, and during the later one. */
  draft?: Draft;
  reading?: Reading;
  /** The result whose output files are known to be stored. */
  publishedFrom?: string;
  /** Set while its facts and its result are packed away. */
  archivedAt?: number;
  restoredAt?: number;
  usage: Usage;
}

export type IndexabilityRun = RunRecord & Required<Pick<RunRecord, 'indexability'>>;

export function isIndexabilityRun(run: RunRecord): run is IndexabilityRun {
  return run.indexability !== undefined;
}

export function isSettled({ state }: RunRecord): boolean {
  return (END_STATES as readonly RunState[]).includes(state);
}

export function accountOf({ account }: Pick<RunRecord, 'account'>): string {
  return account ?? DEFAULT_ACCOUNT;
}

export function projectIdOf(run: Pick<RunRecord, 'project' | 'projectId'>): string | null {
  return run.projectId ?? run.project;
}
