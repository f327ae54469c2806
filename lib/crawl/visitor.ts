import type { PageVisit, RobotsFile } from '../facts/crawl.js';
import { isHtmlType, isSuccessStatus } from '../facts/exchange.js';
import type { Exchange, Failure } from '../facts/exchange.js';
import { PLANS } from '../fetch/body-plans.js';
import { exchangeWithoutAnswer, type TryFacts } from '../fetch/exchange.js';
import type { HttpClient, ResponseHead } from '../fetch/http.js';
import { NO_CREDENTIALS, Session } from '../fetch/session.js';
import { readContentType } from '../parse/headers/content-type.js';
import { ROBOTS_MAX_BYTES } from '../parse/robots/robots.js';
import { readSitemap } from '../parse/sitemap/sitemap.js';
import { stagingMapFor } from '../scope/rewrite.js';
import { draftBytes } from '../scope/robots-verdict.js';
import { hasCredentials, hostOf, isHttpUrl, originOf } from '../scope/url.js';
import type { Settings } from '../settings/settings.js';
import { MISSING_PATH } from './frontier/probe-plan.js';
import { pagePlanFor, readPage, withoutReferences } from './page-reading.js';
import { parsersOfProcess } from './reading/parsers.js';
import { isToRender, PageRenderer } from './rendering/page-renderer.js';
import { Requester, type Answer, type Try } from './requester.js';
import { onStaging } from './staging-map.js';
import { robotsUrlOf, taskKey, type Task, type TaskResult } from './task.js';

export interface Visit {
  /** Decides the pace, and whether to try again. */
  exchange: Exchange;
  /** The task's own result, after any for other tasks that the same response answers. */
  results: TaskResult[];
}

type PageKind = 'page' | 'cookie-page' | 'probe';

const MAX_ROBOTS_HOPS = 5;
const SITEMAP_NAME = /\.xml(?:\.gz)?$/;

export function robotsStateOf({ status, failure }: Exchange): RobotsFile['state'] {
  if (failure !== null || status === null) return 'unreachable';
  if (status === 429 || (status >= 500 && status <= 599)) return 'unreachable';
  return isSuccessStatus(status) ? 'read' : 'absent';
}

export function sitemapFactsOf({ exchange, outcome }: Answer, maxBytes: number) {
  const { url, status, challenge, failure } = exchange;
  const { body, overLimit: cutShort } = outcome;
  const isWhole = status === 200 && challenge === null && !failure;
  return isWhole && body !== null ? readSitemap({ url, body, cutShort, maxBytes }) : null;
}

function robotsResult(file: RobotsFile): TaskResult {
  return { key: taskKey('robots', robotsUrlOf(file.origin)), kind: 'robots', file };
}

/** As much of a body as checks of that kind of file need. */
function statusPlanFor({ kind, use, isInternal }: Task, maxBytes: number) {
  if (kind !== 'resource' || use === 'media') return PLANS.status;
  const isCode = use === 'script' || use === 'stylesheet';
  return isCode && isInternal ? PLANS.fullSize(maxBytes) : PLANS.size(maxBytes);
}

/** The result of a task that is given up without a request. */
export function failedResult(task: Task, failure: Failure, facts: TryFacts): TaskResult {
  const { key, kind, url } = task;
  const exchange = exchangeWithoutAnswer(url, failure, facts);
  switch (kind) {
    case 'robots':
      return robotsResult({ origin: originOf(url), state: 'unreachable', text: '', exchange });
    case 'sitemap':
      return { key, kind, visit: { exchange, facts: null } };
    case 'page':
    case 'cookie-page':
    case 'probe':
      return { key, kind, visit: { exchange, document: null } };
    default:
      return { key, kind, exchange };
  }
}

/** Makes one try at a task, and turns the response into facts. */
export class Visitor {
  readonly #settings: Settings;
  readonly #requester: Requester;
  readonly #toStaging: ((url: string) => string) | null;
  readonly #openRenderer: (isInternal: (url: string) => boolean) => PageRenderer;
  #renderer: PageRenderer | undefined;

  constructor(settings: Settings, client: HttpClient, session = new Session(NO_CREDENTIALS, null)) {
    // Refuses a bad LEGWORK_THREADS before any request.
    parsersOfProcess();
    this.#settings = settings;
    this.#requester = new Requester(settings, client, session);
    this.#toStaging = stagingMapFor(settings);
    this.#openRenderer = (isInternal) => new PageRenderer(settings, client, session, isInternal);
  }

  async visit(attempt: Try): Promise<Visit> {
    const visit = await this.#visit(attempt);
    const toStaging = this.#toStaging;
    if (toStaging === null) return visit;
    for (const result of visit.results) onStaging(result, toStaging);
    return visit;
  }

  async #visit(attempt: Try): Promise<Visit> {
    const { key, kind, url, rank } = attempt.task;
    if (kind === 'robots') return this.#robots(attempt);
    if (kind === 'sitemap') return this.#sitemap(attempt);
    if (kind === 'page' && rank === 0 && SITEMAP_NAME.test(url)) return this.#startFile(attempt);
    if (kind === 'page' || kind === 'cookie-page' || kind === 'probe') {
      const planBody = pagePlanFor(url, this.#settings);
      return this.#asPage(attempt, await this.#requester.get(attempt, url, planBody), kind);
    }
    const exchange = await this.#status(attempt);
    return { exchange, results: [{ key, kind, exchange }] };
  }

  async #asPage(attempt: Try, answer: Answer, kind: PageKind = 'page'): Promise<Visit> {
    const { task, isInternal, signal } = attempt;
    let visit: PageVisit = await readPage(answer, this.#settings, attempt);
    const { exchange } = visit;
    // Of the probes, only the made-up URL is judged by what it shows.
    const isShown = kind !== 'probe' || task.url.endsWith(MISSING_PATH);
    if (this.#settings.render && isShown && isToRender(visit)) {
      // Without a result, the page is left to the crawl.
      if (isInternal === undefined) return { exchange, results: [] };
      this.#renderer ??= this.#openRenderer(isInternal);
      visit = await this.#renderer.render(answer, visit, signal);
    }
    if (kind === 'probe') {
      visit.document &&= withoutReferences(visit.document);
      delete visit.render;
    }
    return { exchange, results: [{ key: task.key, kind, visit }] };
  }

  /** A page may link to robots.txt or a sitemap, which need not be requested again for that. */
  async #alsoAsPage({ task }: Try, answer: Answer): Promise<TaskResult[]> {
    const { exchange, outcome } = answer;
    const { render, maxPageBytes } = this.#settings;
    const readsAlike = !render && !outcome.overLimit && (exchange.bytes ?? 0) <= maxPageBytes;
    if (!task.isInternal || (isHtmlType(exchange.contentType) && !readsAlike)) return [];
    return [
      {
        key: taskKey('page', exchange.url),
        kind: 'page',
        visit: await readPage(answer, this.#settings),
      },
    ];
  }

  async #sitemap(attempt: Try): Promise<Visit> {
    const planBody = PLANS.file(this.#settings.maxSitemapBytes);
    const answer = await this.#requester.get(attempt, attempt.task.url, planBody);
    const results = [...(await this.#alsoAsPage(attempt, answer)), this.#asSitemap(answer)];
    return { exchange: answer.exchange, results };
  }

  /** A start URL may be the site's sitemap, which need not be requested again as that. */
  async #startFile(attempt: Try): Promise<Visit> {
    const { url } = attempt.task;
    const { maxSitemapBytes } = this.#settings;
    const isFile = (head: ResponseHead | null) =>
      head?.status === 200 &&
      /xml$|gzip$/.test(readContentType(head.headers).type ?? '') &&
      !isHtmlType(readContentType(head.headers).type);
    const answer = await this.#requester.get(attempt, url, (head) =>
      (isFile(head) ? PLANS.file(maxSitemapBytes) : pagePlanFor(url, this.#settings))(head),
    );
    const { exchange, results } = await this.#asPage(attempt, answer);
    const others = isFile(answer.outcome.head) ? [this.#asSitemap(answer)] : [];
    return { exchange, results: [...others, ...results] };
  }

  #asSitemap(answer: Answer): TaskResult {
    const { exchange } = answer;
    const facts = sitemapFactsOf(answer, this.#settings.maxSitemapBytes);
    return { key: taskKey('sitemap', exchange.url), kind: 'sitemap', visit: { exchange, facts } };
  }

  async #robots(attempt: Try): Promise<Visit> {
    const { task, facts } = attempt;
    const origin = originOf(task.url);
    const { robotsTxt: draft, external } = this.#settings;
    if (draft !== null && task.isInternal) {
      const exchange = {
        ...exchangeWithoutAnswer(task.url, null, facts),
        status: 200,
        contentType: 'text/plain',
      };
      return {
        exchange,
        results: [robotsResult({ origin, state: 'read', text: draftBytes(draft), exchange })],
      };
    }

    // One byte more, by which the parser knows that the last line is cut.
    const planBody = PLANS.file(ROBOTS_MAX_BYTES + 1);
    const first = await this.#requester.get(attempt, task.url, planBody);
    let last = first;
    let hops = 0;
    for (; hops < MAX_ROBOTS_HOPS; hops += 1) {
      const { url, redirectTo: next } = last.exchange;
      if (next === null || !isHttpUrl(next) || hasCredentials(next) || attempt.isExcluded?.(next))
        break;
      if (!external && hostOf(next) !== hostOf(url) && !attempt.mayRequest(next)) break;
      await attempt.awaitTurn(next);
      last = await this.#requester.get(attempt, next, planBody);
    }
    const { exchange, outcome } = last;
    const state = robotsStateOf(exchange);
    const text = state === 'read' ? (outcome.body?.toString('latin1') ?? '') : '';
    const file: RobotsFile = { origin, state, text, exchange };
    if (hops === MAX_ROBOTS_HOPS && exchange.redirectTo !== null) file.stillRedirecting = true;
    const own = robotsResult(file);
    if (last === first)
      return { exchange, results: [...(await this.#alsoAsPage(attempt, first)), own] };
    // Where the redirects ended on another origin's robots.txt, that one is now known too.
    const other = originOf(exchange.url);
    const isOthers =
      other !== origin &&
      exchange.url === robotsUrlOf(other) &&
      exchange.redirectTo === null &&
      draft === null;
    return {
      exchange,
      results: isOthers ? [robotsResult({ origin: other, state, text, exchange }), own] : [own],
    };
  }

  async #status(attempt: Try): Promise<Exchange> {
    const { url, kind } = attempt.task;
    if (kind === 'link' && attempt.facts.tries === 1) {
      const { exchange } = await this.#requester.head(attempt, url);
      const { status, failure, throttled } = exchange;
      const isAboutMethod = failure?.kind === 'reset' || failure?.kind === 'protocol';
      // Some servers fail HEAD by redirecting it to an error page.
      if (status === null ? !isAboutMethod : status < 300 || throttled) return exchange;
      await attempt.awaitTurn(url);
    }
    const planBody = statusPlanFor(attempt.task, this.#settings.maxPageBytes);
    const { exchange } = await this.#requester.get(attempt, url, planBody);
    // The status is what was asked for, and it came.
    return exchange.status === null ? exchange : { ...exchange, failure: null };
  }
}
