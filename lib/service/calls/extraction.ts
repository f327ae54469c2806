import type { PageRow } from '../../audit/rows.js';
import { SECOND } from '../../platform/time.js';
import { contentClause, type ContentFilter } from '../../results/query/content-filter.js';
import { pagesAmong, queryRows, type Query, type QueryPage } from '../../results/query/query.js';
import { SOURCES } from '../../results/query/sources.js';
import type { ResultFile } from '../../results/result-file.js';
import { searchPages, type Search, type SearchAnswer } from '../../results/search-index.js';
import { assertMayWrite, type Call } from '../accounts/caller.js';
import { Refusal } from '../refusal.js';
import { onOnePage, tryExtraction, type TriedPage } from '../try-extraction.js';
import { withResult } from './results.js';
import { planFor, type CallersAudit } from './start-audit.js';
import { assertTargetsAllowed } from './targets.js';

/** API Gateway gives a request 30 seconds. */
const TRY_MS = 24 * SECOND;

/** It makes requests, so a read-only key may not. It is free. */
export async function extractForCaller(
  call: Call,
  asked: CallersAudit,
  url: string,
): Promise<TriedPage> {
  assertMayWrite(call.caller);
  const signal = AbortSignal.timeout(TRY_MS);
  const plan = await planFor(call, onOnePage(asked, url));
  await assertTargetsAllowed(call, plan.settings);
  return tryExtraction(call, plan, { allowPrivate: call.limits.allowPrivate, signal });
}

export function searchIn(result: ResultFile, search: Search, file?: string): SearchAnswer {
  const answer = searchPages(result.database, search, file);
  if (answer !== null) return answer;
  const { runId } = result.summary();
  const cure = 'Analyse the run again, which makes no request.';
  throw new Refusal('conflict', `The result of run ${runId} has no search index. ${cure}`);
}

export function searchResult(call: Call, runId: string, search: Search): Promise<SearchAnswer> {
  return withResult(call, runId, (result, { resultKey }) => searchIn(result, search, resultKey));
}

/** Pages, by what was extracted from them too. With `words`, in the order of a search for those. */
export function queryPages(
  call: Call,
  runId: string,
  query: Query<PageRow>,
  content: ContentFilter,
  words?: string,
): Promise<QueryPage<PageRow>> {
  return withResult(call, runId, (result, { resultKey }) => {
    const also = contentClause(content, result.summary().extraction);
    const { database } = result;
    if (words === undefined)
      return queryRows(database, SOURCES.pages, { ...query, also }, resultKey);
    const { where = {}, limit, cursor } = query;
    const among = pagesAmong(database, { where, also });
    const { items, nextCursor, total } = searchIn(
      result,
      { words, among, limit, cursor },
      resultKey,
    );
    return { items: items.flatMap(({ url }) => result.pageAt(url) ?? []), nextCursor, total };
  });
}
