import type { PageVisit } from '../facts/crawl.js';
import { MAX_REDIRECT_HOPS } from '../facts/exchange.js';
import type { HttpClient } from '../fetch/http.js';
import type { Session } from '../fetch/session.js';
import { movesScope } from '../scope/hosts.js';
import { hasCredentials, isHttpUrl, originOf } from '../scope/url.js';
import type { Settings } from '../settings/settings.js';
import { Scope } from './frontier/scope.js';
import { problemOf, redirectsAway } from './start/start-verdict.js';
import { newTask, robotsUrlOf } from './task.js';
import { Visitor } from './visitor.js';

export interface SinglePage {
  /** Where the redirects ended. */
  url: string;
  /** Null when that URL was not requested. */
  visit: PageVisit | null;
  /** Why there is no page to read. */
  problem: string | null;
}

export interface SinglePageParts {
  settings: Settings;
  client: HttpClient;
  session: Session;
  signal: AbortSignal;
  now: () => number;
}

function refusalOf(scope: Scope, url: string): string | null {
  const skip = scope.refusalOf(url);
  if (skip === null) return null;
  const override = 'On a site of your own, --ignore-robots (obeyRobots: false) goes ahead.';
  const why =
    skip.reason === 'robots-unreachable'
      ? 'its robots.txt could not be read'
      : `robots.txt disallows it${skip.detail ? ` (${skip.detail})` : ''}`;
  return `${url} was not requested, as ${why}. ${override}`;
}

function troubleWith({ exchange, document }: PageVisit): string | null {
  if (document !== null) return null;
  const { url, status, failure } = exchange;
  const answer = failure === null ? `answers ${status}` : `could not be read: ${failure.detail}`;
  return problemOf(exchange)?.message ?? `${url} ${answer}.`;
}

/** Reads one page as a crawl would, after its robots.txt and with one try at each request. */
export async function readSinglePage(start: string, parts: SinglePageParts): Promise<SinglePage> {
  const { settings, client, session, signal, now } = parts;
  const scope = new Scope(settings, () => undefined);
  const visitor = new Visitor(settings, client, session);
  const request = (kind: 'robots' | 'page', url: string) =>
    visitor.visit({
      task: newTask(kind, url, 0, true),
      facts: { tries: 1, duringBackOff: false, fetchedAt: now() },
      signal,
      awaitTurn: () => Promise.resolve(),
      mayRequest: (other) => scope.mayRequest(other),
      isInternal: (other) => scope.isInternal(other),
    });

  let url = start;
  for (let hop = 0; hop <= MAX_REDIRECT_HOPS; hop++) {
    if (settings.obeyRobots && !scope.knowsOrigin(url)) {
      const { exchange, results } = await request('robots', robotsUrlOf(originOf(url)));
      for (const result of results) if (result.kind === 'robots') scope.learn(result.file);
      const silence = exchange.status === null ? problemOf(exchange) : null;
      if (silence !== null) return { url, visit: null, problem: silence.message };
    }
    const refusal = refusalOf(scope, url);
    if (refusal !== null) return { url, visit: null, problem: refusal };

    const result = (await request('page', url)).results.at(-1);
    if (result?.kind !== 'page') throw new Error(`The request for ${url} gave no page.`);
    const { visit } = result;
    const next = visit.exchange.challenge === null ? visit.exchange.redirectTo : null;
    if (next === null) return { url, visit, problem: troubleWith(visit) };
    if (movesScope(url, next)) scope.hosts.takeIn(next);
    if (!isHttpUrl(next) || !scope.isInternal(next) || hasCredentials(next))
      return { url, visit, problem: redirectsAway(url, next)?.message ?? null };
    url = next;
  }
  return { url, visit: null, problem: `${start} redirects without end.` };
}
