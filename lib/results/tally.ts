import type { Audit } from '../audit/analysis.js';
import { MIGRATION_VERDICTS, type MigrationRow } from '../audit/migration-row.js';
import type { Finding, Fix, PageRow, ResourceRow, Severity, SkippedRow } from '../audit/rows.js';
import { FORMAT_VERSION } from './schema.js';
import type { RunInfo, SegmentSummary, Summary, TopFix } from './summary.js';

/** The page errors that leave a page's real state unknown. Any other error is the site's answer. */
export const UNREAD_ERRORS = [
  'timeout',
  'too-large',
  'throttled',
  'challenge',
  'locked-out',
  'crashed-crawler',
  'private-address',
] as const;
export type UnreadError = (typeof UNREAD_ERRORS)[number];

const UNREAD = new Set<string | null>(UNREAD_ERRORS);
const SEGMENT_COUNTS = { error: 'errors', warning: 'warnings', notice: 'notices' } as const;

const TOP_FIXES = 5;

function topFixOf({ fixId, code, severity, title, where, findings, pages }: Fix): TopFix {
  return { fixId, code, severity, title, where, findings, pages };
}

/** Counts an audit's rows as they stream past, for its summary. */
export class Tally {
  readonly #pages = { crawled: 0, indexable: 0, unread: 0, carriedOver: 0, notAudited: 0 };
  readonly #resources = { checked: 0, unchecked: 0 };
  readonly #externalLinks = { checked: 0, unchecked: 0 };
  readonly #skippedByReason: Record<string, number> = {};
  readonly #bySeverity: Record<Severity, number> = { error: 0, warning: 0, notice: 0 };
  readonly #byCode: Record<string, number> = {};
  readonly #topFixes: TopFix[] = [];
  #faults = 0;
  #muted = 0;
  readonly #audit: Audit;
  #verdicts: Summary['migration'];
  readonly #segments = new Map<string | null, SegmentSummary>();

  constructor(audit: Audit) {
    this.#audit = audit;
    for (const name of audit.overview.segmentNames) {
      const counts = { pages: 0, indexable: 0, errors: 0, warnings: 0, notices: 0 };
      this.#segments.set(name, { name, ...counts });
    }
  }

  finding({ code, severity, segment }: Finding): void {
    this.#bySeverity[severity]++;
    this.#byCode[code] = (this.#byCode[code] ?? 0) + 1;
    const counts = this.#segments.get(segment);
    if (counts !== undefined) counts[SEGMENT_COUNTS[severity]]++;
  }

  muted(): void {
    this.#muted++;
  }

  fix(fix: Fix): void {
    if (fix.nature === 'fault' && ++this.#faults <= TOP_FIXES) this.#topFixes.push(topFixOf(fix));
  }

  page({ indexable, error, audited, carriedOver, segment }: PageRow): void {
    this.#pages.crawled++;
    if (indexable) this.#pages.indexable++;
    if (UNREAD.has(error)) this.#pages.unread++;
    else if (!audited) this.#pages.notAudited++;
    if (carriedOver) this.#pages.carriedOver++;
    const counts = this.#segments.get(segment);
    if (counts === undefined) return;
    counts.pages++;
    if (indexable) counts.indexable++;
  }

  resource({ kind, unchecked }: ResourceRow): void {
    const counts = kind === 'external' ? this.#externalLinks : this.#resources;
    counts[unchecked === null ? 'checked' : 'unchecked']++;
  }

  skipped({ kind, reason }: SkippedRow): void {
    if (kind === 'page') this.#skippedByReason[reason] = (this.#skippedByReason[reason] ?? 0) + 1;
  }

  oldUrl({ verdict }: MigrationRow): void {
    const none = () => Object.fromEntries(MIGRATION_VERDICTS.map((each) => [each, 0]));
    this.#verdicts ??= none() as NonNullable<Summary['migration']>;
    this.#verdicts[verdict]++;
  }

  summary(run: RunInfo): Summary {
    const { score, overview } = this.#audit;
    const { crawled, indexable, unread, carriedOver, notAudited } = this.#pages;
    const skipped = this.#skippedByReason;
    const pagesKnown = crawled + (skipped['max-pages'] ?? 0) + (skipped['not-reached'] ?? 0);
    // Field by field: a caller's record may hold more than `RunInfo`, such as settings.
    return {
      formatVersion: FORMAT_VERSION,
      runId: run.runId,
      ...(run.project !== undefined && { project: run.project }),
      ...(run.extends !== undefined && { extends: run.extends }),
      site: overview.site,
      startUrls: run.startUrls,
      state: run.state,
      stopReason: run.stopReason,
      stopMessage: run.stopMessage,
      legs: run.legs,
      startedAt: run.startedAt,
      endedAt: run.endedAt,
      ...(run.usage && { usage: run.usage }),
      pagesCrawled: crawled,
      pagesIndexable: indexable,
      pagesCarriedOver: carriedOver,
      pagesNotAudited: notAudited,
      score,
      coverage: {
        pagesKnown,
        percent: crawled === 0 ? 0 : Math.floor((crawled * 100) / pagesKnown),
        pagesUnread: unread,
        skippedByReason: skipped,
        resources: this.#resources,
        externalLinks: this.#externalLinks,
      },
      findingsBySeverity: this.#bySeverity,
      findingsByCode: this.#byCode,
      findingsMuted: this.#muted,
      fixCount: this.#faults,
      topFixes: this.#topFixes,
      ...(this.#verdicts && { migration: this.#verdicts }),
      segments: [...this.#segments.values()],
      traps: overview.traps,
      notes: overview.notes,
      ...(overview.rendering && { rendering: overview.rendering }),
      timeSpent: overview.timeSpent,
      slowness: overview.slowness,
      ...(overview.extraction && { extraction: overview.extraction }),
      ...(overview.pdfs && { pdfs: overview.pdfs }),
      ...(overview.pagesFromEarlierRelease && {
        pagesFromEarlierRelease: overview.pagesFromEarlierRelease,
      }),
    };
  }
}
