// The counts that a report's charts, tabs and filters are drawn from.
import type { SkippedRow } from '../audit/rows.js';
import type { SkipReason } from '../facts/crawl.js';
import { originOf } from '../scope/url.js';
import { rankedPageCount } from './report-queries.js';
import type { ResultFile, SeverityCounts, ValueCount } from './result-file.js';
import { selectJson } from './select.js';
import { UNREAD_ERRORS, type UnreadError } from './tally.js';

const MOST_HOSTS = 200;

export interface Breakdown {
  /** Of the first page that answered. Empty without any. */
  origin: string;
  /** The largest first. */
  hosts: { host: string; pages: number }[];
  pageCounts: Record<'status' | 'depth' | 'responseMs', ValueCount[]>;
  /** How many pages share the PageRank, whose mean is one over this. */
  pagesRanked: number;
  /** The pages that a generated sitemap lists, and how the site's own differ from that. */
  sitemap: { pages: number; unlisted: number; listedNotIndexable: number };
  findingsByCode: Record<string, SeverityCounts>;
  redirects: number;
  canonicals: { total: number; withProblems: number };
  hreflang: { total: number; withProblems: number };
  unread: { error: UnreadError; count: number }[];
  skipped: { reason: SkipReason; kind: SkippedRow['kind']; count: number }[];
}

const AFTER_SCHEME = "substr(url, instr(url, '//') + 2)";
const HOSTS = `
  SELECT substr(${AFTER_SCHEME}, 1, instr(${AFTER_SCHEME}, '/') - 1) AS host, count(*) AS pages
  FROM pages GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${MOST_HOSTS}`;

const SITEMAP = `
  SELECT json_object(
    'pages', count(*) FILTER (WHERE indexable AND audited),
    'unlisted', count(*) FILTER (WHERE indexable AND audited AND NOT in_sitemap),
    'listedNotIndexable', count(*) FILTER (WHERE in_sitemap AND NOT indexable)
  ) AS json FROM pages`;

export function breakdownOf(result: ResultFile): Breakdown {
  const { database } = result;
  const count = (from: string) =>
    database.all<{ count: number }>(`SELECT count(*) AS count FROM ${from}`)[0]?.count ?? 0;
  const signals = (table: string) => ({
    total: count(table),
    withProblems: count(`${table} WHERE problems <> '[]'`),
  });
  const [home] = database.all<{ url: string }>(
    'SELECT url FROM pages WHERE +status BETWEEN 200 AND 299 ORDER BY id LIMIT 1',
  );
  const errors = database.all<Breakdown['unread'][number]>(
    'SELECT error, count(*) AS count FROM pages WHERE error IS NOT NULL GROUP BY error',
  );
  const byCode = [...result.findingCountsByCode()].map(
    ([code, { error, warning, notice }]) => [code, { error, warning, notice }] as const,
  );
  return {
    origin: home === undefined ? '' : originOf(home.url),
    hosts: database.all(HOSTS),
    pageCounts: {
      status: result.pageCountsBy('status'),
      depth: result.pageCountsBy('depth'),
      responseMs: result.pageCountsBy('responseMs'),
    },
    pagesRanked: rankedPageCount(result),
    sitemap: selectJson(database, SITEMAP, []) as Breakdown['sitemap'],
    findingsByCode: Object.fromEntries(byCode),
    redirects: count('pages WHERE redirect_to IS NOT NULL'),
    canonicals: signals('canonicals'),
    hreflang: signals('hreflang'),
    unread: errors.filter(({ error }) => UNREAD_ERRORS.includes(error)),
    skipped: result.skippedCounts(),
  };
}

/** For each of the URLs, how many findings it has. */
export function findingCountsAt({ database }: ResultFile, urls: string[]): SeverityCounts[] {
  const sql = `
    SELECT json_group_array(json((
      SELECT json_object(
        'error', count(*) FILTER (WHERE severity = 'error'),
        'warning', count(*) FILTER (WHERE severity = 'warning'),
        'notice', count(*) FILTER (WHERE severity = 'notice')
      ) FROM findings WHERE url = asked.value
    ))) AS json FROM json_each(?) AS asked`;
  return selectJson(database, sql, [JSON.stringify(urls)]) as SeverityCounts[];
}
