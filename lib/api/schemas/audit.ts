import { z } from 'zod';
import { WAIT_REASONS } from '../../crawl/run/record.js';
import { END_STATES, STOP_REASONS } from '../../facts/ending.js';
import { INDEXABILITY_STATUSES } from '../../facts/indexability.js';
import { SeverityCounts } from './exploring.js';
import { SummaryRecord } from './indexability.js';
import { Hop, Severity } from './rows.js';
import { EXTRACTION_SUMMARY_FIELDS } from './extraction.js';

const [text, count] = [z.string(), z.int()];
const time = z.iso.datetime();
const counts = z.record(text, count);

export const Person = z.object({ name: text, email: text.nullable() }).meta({ id: 'Person' });

const Progress = z.object({
  message: text.describe('Such as `Resuming crawl: 120 pages so far (leg 2)`.'),
  leg: count,
  claims: count.describe('How many times a leg has taken the run up.'),
  pagesDone: count,
  pagesQueued: count,
  checksDone: count.describe('Of resources and external links, which follow the pages.'),
  checksQueued: count,
  requested: z
    .enum(['pause', 'cancel'])
    .nullable()
    .describe('Asked for, and obeyed at the next checkpoint.'),
  waitingUntil: time.nullable(),
  waitingFor: z.enum(WAIT_REASONS).nullable(),
  pauseEndsAt: time.nullable().describe('When a paused run will be cancelled.'),
  requestsPerSecond: z
    .number()
    .nullable()
    .describe('Between the last two checkpoints. Null unless the audit is crawling.'),
  resuming: z.boolean().describe('A later leg is due, or has not made progress yet.'),
  throttled: z
    .boolean()
    .describe('The crawl has slowed down because the site refuses requests, or strains.'),
  throttledUntil: time.nullable().describe("The end of the site's Retry-After."),
  throttledAnswers: count.describe("The site's answers of 429, or of 503 with Retry-After."),
});

export const AuditRow = z.object({
  runId: text,
  state: z.enum(['queued', 'crawling', 'waiting', 'paused', 'analysing', ...END_STATES]),
  stopReason: z.enum(STOP_REASONS).nullable(),
  stopMessage: text.nullable(),
  site: text,
  project: text.nullable(),
  projectId: text.nullable(),
  extends: text.optional().describe('The partial audit that this one takes further.'),
  recheckOf: text.optional().describe('The audit of which this run checks a few URLs again.'),
  profile: z.literal('indexability').optional().describe('Absent for a full audit.'),
  indexabilityStatus: z.enum(INDEXABILITY_STATUSES).optional(),
  startedBy: z.union([Person, z.null()]),
  scheduleId: text.optional().describe('The schedule that started it.'),
  startedAt: time,
  endedAt: time.nullable(),
  legs: count,
  pagesCrawled: count,
  pagesIndexable: count.nullable(),
  score: z.number().nullable(),
  findingsBySeverity: SeverityCounts.nullable(),
  hasResult: z.boolean(),
  archived: z.boolean().describe('Its tables and files must be restored before they can be read.'),
  progress: Progress.nullable().describe('Null once the audit has ended.'),
});

const ComparedRun = z
  .object({
    runId: text,
    site: text,
    endedAt: time,
    pagesCrawled: count,
    pagesIndexable: count,
    score: z.number().nullable(),
  })
  .meta({ id: 'ComparedRun' });

export const ChangeSummary = z
  .object({
    before: ComparedRun,
    after: ComparedRun,
    total: count.describe('0 for a site that did not change.'),
    counts: counts.describe('By kind of change.'),
    newByCode: counts,
    newBySeverity: SeverityCounts,
    resolvedByCode: counts,
    indexable: z.object({ lost: count, gained: count }),
    urlsCompared: z.boolean(),
    originMap: z.object({ before: text, after: text }).nullable(),
    notes: z.array(text),
  })
  .meta({ id: 'ChangeSummary' });

const Checked = z.object({ checked: count, unchecked: count });

const OF_A_RESULT = z.object({
  pagesCarriedOver: count,
  pagesFromEarlierRelease: count.optional(),
  pagesNotAudited: count,
  coverage: z.object({
    pagesKnown: count,
    percent: z.number(),
    pagesUnread: count,
    skippedByReason: counts,
    resources: Checked,
    externalLinks: Checked,
  }),
  findingsMuted: count,
  fixCount: count,
  topFixes: z.array(
    z.object({
      fixId: count,
      code: text,
      severity: Severity,
      title: text,
      where: text,
      findings: count,
      pages: count,
    }),
  ),
  changes: ChangeSummary,
  migration: counts,
  indexability: SummaryRecord,
  segments: z.array(
    z.object({
      name: text,
      pages: count,
      indexable: count,
      errors: count,
      warnings: count,
      notices: count,
    }),
  ),
  traps: z.array(
    z.object({
      kind: text,
      remedy: z.object({ setting: text, value: text }),
      urlsCrawled: count,
      urlsSkipped: count,
      examples: z.array(text),
    }),
  ),
  notes: z.array(text),
  slowness: z.object({ cause: text, share: z.number(), advice: text }).nullable(),
  ...EXTRACTION_SUMMARY_FIELDS,
});

export const Audit = z
  .object({
    formatVersion: z.literal(1),
    ...AuditRow.shape,
    startUrls: z.array(text),
    findingsByCode: counts.describe('In order of importance.'),
    ...OF_A_RESULT.partial().shape,
  })
  .meta({
    id: 'Audit',
    description: 'The summary so far. With a result, it holds all that summary.json does.',
  });

export const StartCheck = z
  .object({
    url: text,
    hops: z.array(Hop).describe('Each request of its redirect chain.'),
    unchecked: z
      .enum(['barred', 'excluded', 'asked-to-wait', 'outside-hours', 'host-busy'])
      .nullable(),
    problem: z
      .object({ kind: text, message: text })
      .nullable()
      .describe('Set when there is no crawling from here.'),
  })
  .meta({ id: 'StartCheck' });

export const StartedAudit = Audit.extend({
  isRepeat: z.boolean().describe('The audit is that of an earlier request with the same key.'),
  startChecks: z.array(StartCheck),
  withholdsCredentials: z
    .boolean()
    .describe("The project's staging credentials were left out, as they are for another origin."),
}).meta({ id: 'StartedAudit' });
