import { gunzipSync, gzipSync } from 'node:zlib';
import { decide } from '../../alerts/decide.js';
import { observedInSample } from '../../alerts/indexability.js';
import type { Told } from '../../alerts/news.js';
import type { Outcome } from '../../alerts/run-messages.js';
import { comparisonKey } from '../../changes/run-view.js';
import { isIndexabilityRun, type RunRecord } from '../../crawl/run/record.js';
import { MAX_REDIRECT_HOPS } from '../../facts/exchange.js';
import { parseVersioned } from '../../platform/format.js';
import type { Platform } from '../../platform/ports.js';
import { indexabilityRecordsIn } from '../../results/indexability-records.js';
import type { ResultFile } from '../../results/result-file.js';
import { narrowed, PAGES } from '../../results/schema.js';
import { streamRowsWhere } from '../../results/select.js';
import { UNREAD_ERRORS } from '../../results/tally.js';
import { alertsOf } from '../../settings/alerts.js';
import { runIdsOf, type Project } from '../projects/projects.js';
import { openResult } from '../run-result.js';

const FORMAT_VERSION = 1;
const RUNS_LOOKED_THROUGH = 100;
const UNREAD = new Set<string | null>(UNREAD_ERRORS);

// Runs share a baseline when it is pinned, after a run that went wrong, and in an extension.
// An imported file is the same baseline, whichever run holds the copy.
const toldKeyOf = (runId: string, baselineId: string) =>
  `alerts/${runId}/${baselineId.replace(/^.*\//, '')}.json.gz`;

async function toldBefore(platform: Platform, project: Project, runId: string, baselineId: string) {
  let looked = 0;
  for await (const otherId of runIdsOf(platform, project)) {
    if (otherId === baselineId || ++looked > RUNS_LOOKED_THROUGH) break;
    const key = toldKeyOf(otherId, baselineId);
    const bytes = otherId === runId ? null : await platform.blobs.get(key);
    if (bytes === null) continue;
    const stored = parseVersioned(gunzipSync(bytes).toString(), FORMAT_VERSION, key);
    return new Map((stored as { told: [string, string][] }).told);
  }
  return undefined;
}

function remember({ blobs }: Platform, key: string, told: Told): Promise<void> {
  return blobs.put(
    key,
    gzipSync(JSON.stringify({ formatVersion: FORMAT_VERSION, told: [...told] })),
  );
}

/** The pages say how a pinned URL was spelt in the end; the settings have those that were not requested. */
function pinnedIn(result: ResultFile, { settings }: RunRecord): Set<string> {
  if (settings.pinnedUrls.length === 0) return new Set();
  const pages = streamRowsWhere(
    result.database,
    narrowed(PAGES, ['url']),
    `sources LIKE '%"pinned"%'`,
  );
  const keys = new Set<string>();
  for (const first of [...settings.pinnedUrls, ...Array.from(pages, ({ url }) => url)]) {
    let url: string | null = first;
    for (let hops = 0; url !== null && hops <= MAX_REDIRECT_HOPS; hops++) {
      keys.add(comparisonKey(url));
      url = result.pageAt(url)?.redirectTo ?? null;
    }
  }
  return keys;
}

function hasSeen(result: ResultFile, { state }: RunRecord, url: string): boolean {
  const page = result.pageAt(url);
  if (page !== null) return !page.carriedOver && !UNREAD.has(page.error);
  const checked = result.checkedAt(url);
  if (checked !== null) return checked.status !== null;
  return state === 'completed' && result.skippedAt(url) === null;
}

/** Reads a settled run's result, and decides what in it is news. Safe to repeat. */
export async function judge(
  platform: Platform,
  project: Project,
  run: RunRecord,
): Promise<Pick<Outcome, 'summary' | 'news'>> {
  const { runId, baselineRunId } = run;
  const result = await openResult(platform, run);
  try {
    const summary = result.summary();
    const alerts = alertsOf(project);
    if (!alerts.enabled) return { summary, news: [] };
    const seen = {
      ending: summary,
      checks: new Map(result.checks().map((check) => [check.code, check])),
      pinned: pinnedIn(result, run),
      hasSeen: (url: string) => hasSeen(result, run, url),
    };
    if (isIndexabilityRun(run)) {
      // Each such run replaces the baseline that it was compared with, so none repeats another.
      const sample = observedInSample(indexabilityRecordsIn(result), summary.pagesIndexable);
      return { summary, news: decide(alerts, { ...seen, ...sample }).news };
    }
    if (!summary.changes || !baselineRunId) return { summary, news: [] };
    const observed = { ...seen, summary: summary.changes, changes: result.changes() };
    const earlier = await toldBefore(platform, project, runId, baselineRunId);
    const { news, told } = decide(alerts, observed, earlier);
    await remember(platform, toldKeyOf(runId, baselineRunId), told);
    return { summary, news };
  } finally {
    result.close();
  }
}
