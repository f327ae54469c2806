import type { VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { SEVERITIES, type Finding, type Referrer } from '../../audit/rows.js';
import {
  firstServedUrl,
  mutedGroups,
  rankedPageCount,
  signalSample,
} from '../../results/report-queries.js';
import type { ResultFile, Sample } from '../../results/result-file.js';
import { CANONICALS, HREFLANG, narrowed, PAGES as PAGE_TABLE } from '../../results/schema.js';
import { streamRows } from '../../results/select.js';
import type { Summary } from '../../results/summary.js';
import { UNREAD_ERRORS } from '../../results/tally.js';
import { isHttpUrl, originOf } from '../../scope/url.js';
import { FindingItem } from './findings.js';
import { GapItem, SkippedItem } from './gaps.js';
import { loadChanges } from './load-changes.js';
import { loadExtraction } from './load-extraction.js';
import {
  type FindingGroup,
  SHOWN_PAGE_FIELDS,
  type RenderedPage,
  type ReportModel,
  type ShownFinding,
  type ShownFix,
  type ShownPage,
  type SkippedGroup,
  type UnreadGroup,
} from './model.js';
import { pageRowMarkup } from './page-row.js';
import { SiteOrigin } from './text.js';

// The counts keep an ordinary report quick. The bytes keep any report under 20 MB: 8 for the
// pages, 6 shared among the checks that fired, 3 for the lists of gaps and 3 for the rest.
const PAGES = { count: 10_000, bytes: 8_000_000 };
const FINDINGS = { countPerCheck: 100, bytes: 6_000_000 };
const FIXES = { count: 25, findingsEach: 3, bytesEach: 30_000 };
const MUTED = { groups: 20, each: 10 };
const SIGNAL_ROWS = 50;
const UNREAD = { count: 100, bytes: 100_000 };
const SKIPPED = { count: 25, bytes: 60_000 };
/** Each of these is a mistake for the user to correct. */
const NOT_URLS = { count: 1000, bytes: 200_000 };
const LOOKED_UP_REFERRERS = 5;

/** The leading items whose markup fits in `bytes`, each as `keep` makes it of the two. */
function keptWhileFitting<Item, Kept>(
  items: Iterable<Item>,
  bytes: number,
  view: (item: Item) => VNode | string,
  keep: (item: Item, markup: string) => Kept,
): Kept[] {
  const kept: Kept[] = [];
  let left = bytes;
  for (const item of items) {
    const shown = view(item);
    const markup = typeof shown === 'string' ? shown : renderToString(shown);
    left -= Buffer.byteLength(markup);
    if (left < 0) break;
    kept.push(keep(item, markup));
  }
  return kept;
}

function fitting<Item>(items: Iterable<Item>, bytes: number, view: (item: Item) => VNode): Item[] {
  return keptWhileFitting(items, bytes, view, (item) => item);
}

type Checks = ReportModel['checks'];
type Shower = (finding: Finding) => ShownFinding;

/** Gives a finding the pages that link to its URL, looking each URL up once. */
function withReferrers(result: ResultFile): Shower {
  const lookedUp = new Map<string, Sample<Referrer>>();
  return (finding) => {
    const { linkedFrom, linkedFromCount } = finding.evidence;
    if (linkedFrom !== undefined) {
      const total = linkedFromCount ?? linkedFrom.length;
      return { ...finding, referrers: { items: linkedFrom, total } };
    }
    const referrers = lookedUp.get(finding.url) ?? result.linksTo(finding.url, LOOKED_UP_REFERRERS);
    lookedUp.set(finding.url, referrers);
    return { ...finding, referrers };
  };
}

function loadFixes(result: ResultFile, { fixCount }: Summary, shown: Shower): ShownFix[] {
  return result.firstFixes(Math.min(fixCount, FIXES.count)).map((fix) => {
    const findings = fix.examples
      .slice(0, FIXES.findingsEach)
      .flatMap(
        (url) =>
          result
            .findingsAt(url)
            .find(({ fixId, code }) => fixId === fix.fixId && code === fix.code) ?? [],
      );
    const view = (finding: ShownFinding) => (
      <FindingItem finding={finding} groupSeverity={fix.severity} />
    );
    return { ...fix, shown: fitting(findings.map(shown), FIXES.bytesEach, view) };
  });
}

function loadFindings(
  result: ResultFile,
  summary: Summary,
  checks: Checks,
  shown: Shower,
  origin: string,
): FindingGroup[] {
  const counts = result.findingCountsByCode();
  return Object.entries(summary.findingsByCode).map(([code, total]) => {
    const severity = SEVERITIES.find((each) => (counts.get(code)?.[each] ?? 0) > 0) ?? 'notice';
    const findings = result.findingsOf(code, FINDINGS.countPerCheck).map(shown);
    const view = (finding: ShownFinding) => (
      <SiteOrigin.Provider value={origin}>
        <FindingItem finding={finding} groupSeverity={severity} />
      </SiteOrigin.Provider>
    );
    const items = keptWhileFitting(
      findings,
      FINDINGS.bytes / counts.size,
      view,
      (finding, markup) => Object.assign(finding, { markup }),
    );
    const check = checks.get(code);
    if (check === undefined) throw new Error(`The result file does not describe ${code}.`);
    return { check, severity, items, total };
  });
}

function loadPages(
  result: ResultFile,
  { segments }: Summary,
  checks: Checks,
  origin: string,
): RenderedPage[] {
  const segmentPlaces = new Map<string | null, number>(
    segments.map(({ name }, place) => [name, place]),
  );
  const counts = result.findingCountsByPage(PAGES.count);
  const none = { error: 0, warning: 0, notice: 0, codes: [] };
  const ranked = rankedPageCount(result);
  function* firstPages(): Generator<ShownPage> {
    let left = PAGES.count;
    for (const page of streamRows(result.database, narrowed(PAGE_TABLE, SHOWN_PAGE_FIELDS))) {
      if (left-- === 0) return;
      const findings = counts.get(page.url) ?? none;
      yield {
        page,
        findings,
        segmentPlace: segmentPlaces.get(page.segment) ?? null,
        relativeRank: page.pageRank === null ? null : page.pageRank * ranked,
        checkTitles: findings.codes.map((code) => checks.get(code)?.title ?? code),
      };
    }
  }
  const view = (shown: ShownPage) => pageRowMarkup(shown, origin);
  return keptWhileFitting(firstPages(), PAGES.bytes, view, ({ page, findings }, markup) => {
    return { sources: page.sources, pageRank: page.pageRank, codes: findings.codes, markup };
  });
}

function loadUnread(result: ResultFile): UnreadGroup[] {
  return UNREAD_ERRORS.map((error) => {
    const { items, total } = result.pagesWithError(error, UNREAD.count);
    const shown = fitting(items, UNREAD.bytes, ({ url, errorDetail, foundOn }) => (
      <GapItem url={url} detail={errorDetail} foundOn={foundOn} />
    ));
    return { error, items: shown, total };
  }).filter(({ total }) => total > 0);
}

function loadSkipped(result: ResultFile): SkippedGroup[] {
  const counts = result.skippedCounts();
  return [...new Set(counts.map(({ reason }) => reason))].map((reason) => {
    const kinds = counts.filter((each) => each.reason === reason);
    const most = reason === 'not-a-url' ? NOT_URLS : SKIPPED;
    const items = fitting(result.skippedFor(reason, most.count), most.bytes, (skip) => (
      <SkippedItem skip={skip} />
    ));
    return { reason, kinds, items, total: kinds.reduce((sum, { count }) => sum + count, 0) };
  });
}

export function loadModel(result: ResultFile): ReportModel {
  const summary = result.summary();
  const checks = new Map(result.checks().map((check) => [check.code, check]));
  const shown = withReferrers(result);
  const home = firstServedUrl(result, PAGES.count) ?? summary.site;
  const origin = isHttpUrl(home) ? originOf(home) : '';
  return {
    summary,
    origin,
    checks,
    fixes: loadFixes(result, summary, shown),
    changes: loadChanges(result),
    findings: loadFindings(result, summary, checks, shown, origin),
    muted: mutedGroups(result, MUTED.groups, MUTED.each),
    canonicals: signalSample(result, CANONICALS, SIGNAL_ROWS),
    hreflang: signalSample(result, HREFLANG, SIGNAL_ROWS),
    extraction: loadExtraction(result, summary),
    unread: loadUnread(result),
    skipped: loadSkipped(result),
    pages: loadPages(result, summary, checks, origin),
    pageCounts: {
      status: result.pageCountsBy('status'),
      depth: result.pageCountsBy('depth'),
      responseMs: result.pageCountsBy('responseMs'),
    },
  };
}
