import type { SearchTexts } from './extraction.js';
import type { LinkedUrl, LinkList } from './link-list.js';
import type { MigrationRow } from './migration-row.js';
import type {
  CheckedRow,
  CheckInfo,
  Finding,
  Fix,
  MutedFinding,
  Overview,
  PageRow,
  ResourceRow,
  RobotsRow,
  SitemapUrlRow,
  SkippedRow,
  WaypointRow,
} from './rows.js';
import type { CanonicalRow, HreflangRow } from './site/signal-tables.js';

/** A finished analysis. Each method can be called many times, and keeps a fixed order. */
export interface Audit {
  /** 0 to 100; null when no page could be judged. */
  score: number | null;
  checks: readonly CheckInfo[];
  /** By importance: severity, then the check's reach, then crawl order. */
  findings: readonly Finding[];
  /** By rank. */
  fixes: readonly Fix[];
  muted: readonly MutedFinding[];
  overview: Overview;
  pages(): Iterable<PageRow>;
  /** Every link, except jumps within a page and those that the settings leave out. */
  links(): LinkList;
  /** What the numbers of `links` stand for. */
  linkedUrls(): Iterable<LinkedUrl>;
  resources(): Iterable<ResourceRow>;
  /** Every URL that was named and not requested, once each, and every row of the list that is no URL. */
  skipped(): Iterable<SkippedRow>;
  checked(): Iterable<CheckedRow>;
  waypoints(): Iterable<WaypointRow>;
  robots(): Iterable<RobotsRow>;
  sitemapUrls(): Iterable<SitemapUrlRow>;
  hreflang(): Iterable<HreflangRow>;
  canonicals(): Iterable<CanonicalRow>;
  /** Empty unless the run is a migration check. */
  migration(): Iterable<MigrationRow>;
  /** Without it, the result file has no search index. */
  search?: SearchTexts;
}
