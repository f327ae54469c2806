import type {
  CheckInfo,
  Finding,
  Fix,
  PageRow,
  Referrer,
  Severity,
  SkippedRow,
} from '../../audit/rows.js';
import type { CanonicalRow, HreflangRow } from '../../audit/site/signal-tables.js';
import type { SkipReason } from '../../facts/crawl.js';
import type { MutedGroup, SignalSample } from '../../results/report-queries.js';
import type { FindingCounts, Sample, ValueCount } from '../../results/result-file.js';
import type { Summary } from '../../results/summary.js';
import type { UnreadError } from '../../results/tally.js';
import type { ChangesModel } from './changes.js';
import type { ExtractionModel } from './extraction.js';

export interface ShownFinding extends Finding {
  /** It was made to be measured, and is not made again. */
  markup?: string;
  referrers: Sample<Referrer>;
}

export interface FindingGroup extends Sample<ShownFinding> {
  check: CheckInfo;
  /** The gravest among its findings. */
  severity: Severity;
}

export interface ShownFix extends Fix {
  /** The first few of its findings. */
  shown: ShownFinding[];
}

// prettier-ignore
export const SHOWN_PAGE_FIELDS = [
  'url', 'status', 'error', 'depth', 'reachedFrom', 'redirectTo', 'title', 'canonical',
  'canonicalStatus', 'hreflang', 'indexable', 'notIndexableBecause', 'inlinks', 'pageRank',
  'sources', 'segment', 'audited', 'notAuditedBecause', 'carriedOver', 'bytes', 'responseMs',
] as const;
export type PageFields = Pick<PageRow, (typeof SHOWN_PAGE_FIELDS)[number]>;

/** A row of the table of pages, with what the table's filters are made from. */
export interface RenderedPage extends Pick<PageRow, 'sources' | 'pageRank'> {
  codes: string[];
  markup: string;
}

export interface ShownPage {
  page: PageFields;
  findings: FindingCounts;
  /** The titles of the checks that fired on it. */
  checkTitles: string[];
  /** Its segment's place among the summary's. */
  segmentPlace: number | null;
  /** Its PageRank as a multiple of the mean, which is easier to read than a tiny share. */
  relativeRank: number | null;
}

export interface UnreadGroup extends Sample<PageRow> {
  error: UnreadError;
}

export interface SkippedGroup extends Sample<SkippedRow> {
  reason: SkipReason;
  kinds: { kind: SkippedRow['kind']; count: number }[];
}

/** All that the report shows, as plain data. Totals count the whole run; items are capped. */
export interface ReportModel {
  summary: Summary;
  /** The origin of the first page that answered, which may not be the start URL's. Empty without any. */
  origin: string;
  /** Every check that was run, by code. */
  checks: ReadonlyMap<string, CheckInfo>;
  fixes: ShownFix[];
  changes: ChangesModel | null;
  findings: FindingGroup[];
  muted: MutedGroup[];
  canonicals: SignalSample<CanonicalRow>;
  hreflang: SignalSample<HreflangRow>;
  extraction: ExtractionModel;
  unread: UnreadGroup[];
  skipped: SkippedGroup[];
  pages: RenderedPage[];
  pageCounts: Record<'status' | 'depth' | 'responseMs', ValueCount[]>;
}
