import type { PageRow } from '../../audit/rows.js';
import { findingCountsAt } from '../../results/breakdown.js';
import { allOf } from '../../results/query/conditions.js';
import { contentClause, type ContentFilter } from '../../results/query/content-filter.js';
import { pageClause, pageClauses, type PageFilter } from '../../results/query/page-filter.js';
import { queryRows, type Query, type QueryPage } from '../../results/query/query.js';
import { SOURCES } from '../../results/query/sources.js';
import { redirectOf, type Redirect } from '../../results/redirects.js';
import type { SeverityCounts } from '../../results/result-file.js';
import type { Call } from '../accounts/caller.js';
import { withResult } from './results.js';

export interface ExploredPage extends PageRow {
  findings?: SeverityCounts;
}

export function explorePages(
  call: Call,
  runId: string,
  query: Query<PageRow>,
  asked: ContentFilter & PageFilter & { withFindings?: boolean },
): Promise<QueryPage<ExploredPage>> {
  return withResult(call, runId, (result, { resultKey }) => {
    const also = contentClause(asked, result.summary().extraction);
    const alsoFields = pageClauses(asked);
    const page = queryRows(
      result.database,
      SOURCES.pages,
      { ...query, also, alsoFields },
      resultKey,
    );
    if (!asked.withFindings) return page;
    const urls = page.items.map(({ url }) => url);
    const counts = findingCountsAt(result, urls);
    return { ...page, items: page.items.map((item, at) => ({ ...item, findings: counts[at] })) };
  });
}

export const REDIRECT_KINDS = ['permanent', 'temporary', 'chain', 'broken'] as const;

const leadingTo = (condition: string) => `(
  EXISTS (SELECT 1 FROM pages AS next WHERE next.url = pages.redirect_to AND next.${condition}) OR
  EXISTS (SELECT 1 FROM checked AS next WHERE next.url = pages.redirect_to AND next.${condition}))`;

const OF_KIND: Record<(typeof REDIRECT_KINDS)[number], string> = {
  permanent: 'status IN (301, 308)',
  temporary: 'status IN (302, 303, 307)',
  chain: leadingTo('redirect_to IS NOT NULL'),
  broken: leadingTo('status >= 400'),
};

export function listRedirects(
  call: Call,
  runId: string,
  {
    kind,
    text,
    ...paging
  }: Pick<Query<PageRow>, 'limit' | 'cursor'> & { kind?: keyof typeof OF_KIND; text?: string },
): Promise<QueryPage<Redirect>> {
  return withResult(call, runId, (result, { resultKey }) => {
    const also = allOf([{ sql: kind ? OF_KIND[kind] : '1', values: [] }, pageClause({ text })]);
    const where = { redirectTo: { missing: false } };
    const query = { ...paging, where, also, total: true };
    const page = queryRows(result.database, SOURCES.pages, query, resultKey);
    return { ...page, items: page.items.map((item) => redirectOf(result, item)) };
  });
}
