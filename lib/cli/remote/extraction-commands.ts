import type { SearchAnswer } from '../../results/search-index.js';
import { onOnePage, type TriedPage } from '../../service/try-extraction.js';
import { requestFrom } from '../audit-request.js';
import { showTriedPage } from '../extraction/extract-command.js';
import { searchFrom, showSearch } from '../extraction/search-command.js';
import type { CommandOptions } from '../session.js';
import type { Deployment } from './deployment.js';
import { auditPath, runIdNamed } from './remote-runs.js';
import { bodyOf } from './request-body.js';

const HITS_A_REQUEST = 200;

export async function extract(deployment: Deployment, options: CommandOptions, url: string) {
  const request = { ...onOnePage(await requestFrom([url], options), url), additions: undefined };
  const body = { ...(await bodyOf(deployment, request)), url };
  const page = await deployment.ask<TriedPage>('/extract', { method: 'POST', body });
  return showTriedPage(page, options);
}

export async function search(
  deployment: Deployment,
  options: CommandOptions,
  named: string,
  words: string[],
) {
  const runId = await runIdNamed(deployment, named);
  const { words: q, all, limit } = searchFrom(words, options);
  const ask = (have: number, cursor?: string) =>
    deployment.ask<SearchAnswer>(auditPath(runId, '/search'), {
      query: { q, all: String(all), limit: Math.min(limit - have, HITS_A_REQUEST), cursor },
    });
  const found = await ask(0);
  while (found.nextCursor !== null && found.items.length < limit) {
    const { items, nextCursor } = await ask(found.items.length, found.nextCursor);
    found.items.push(...items);
    found.nextCursor = nextCursor;
  }
  showSearch(runId, found, options);
}
