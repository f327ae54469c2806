import { MAX_REDIRECT_HOPS, type Exchange } from '../facts/exchange.js';
import { PLANS } from '../fetch/body-plans.js';
import { toExchange, type TryFacts } from '../fetch/exchange.js';
import type { HttpClient, HttpOutcome, HttpRequest } from '../fetch/http.js';
import type { Session } from '../fetch/session.js';
import { isHttpUrl, urlKey } from '../scope/url.js';
import { userAgentHeader } from '../settings/requests.js';
import type { Settings } from '../settings/settings.js';
import { isEssential, type Task } from './task.js';

export interface Try {
  task: Task;
  facts: TryFacts;
  signal: AbortSignal;
  /** Waits for the host's next free moment. A try's first request has had its turn already. */
  awaitTurn(url: string): Promise<void>;
  /** Whether this try may request a URL that its own leads to. */
  mayRequest(url: string): boolean;
  isExcluded?(url: string): boolean;
  /** Absent before the crawl begins, when nothing is rendered. */
  isInternal?: (url: string) => boolean;
  answerTimeoutMs?: number;
  /** How many more pages the crawl knows of. */
  pagesAhead?: number;
  /** The site's part in this try is over, and only reading the answer is left. */
  onAnswered?: () => void;
}

export interface Answer {
  exchange: Exchange;
  outcome: HttpOutcome;
}

type Request = Pick<HttpRequest, 'url' | 'method' | 'planBody' | 'isSentOnce'>;
type Sending = Pick<Try, 'task' | 'facts' | 'signal' | 'answerTimeoutMs' | 'onAnswered'>;

const OTHER_HOSTS_TIMEOUT_MS = 15_000;
const ACCEPT_PAGE = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';
const ACCEPT_IMAGE = 'image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8';

/** As a browser asks, since a server may choose an image's format by it. */
function acceptFor({ kind, use }: Task): string {
  if (use === 'image') return ACCEPT_IMAGE;
  return kind === 'resource' || kind === 'robots' ? '*/*' : ACCEPT_PAGE;
}

/** Asks for one URL, with the run's headers and budgets. */
export class Requester {
  readonly #settings: Settings;
  readonly #client: HttpClient;
  readonly #session: Session;
  readonly #userAgent: string;

  constructor(settings: Settings, client: HttpClient, session: Session) {
    this.#settings = settings;
    this.#client = client;
    this.#session = session;
    this.#userAgent = userAgentHeader(settings.userAgent);
  }

  head(attempt: Try, url: string): Promise<Answer> {
    return this.#send(attempt, this.#session, { url, method: 'HEAD', planBody: PLANS.status });
  }

  /** One request and no more, whatever the answer. */
  getOnce(attempt: Sending, planBody: Request['planBody']): Promise<Answer> {
    const request = { url: attempt.task.url, method: 'GET', planBody, isSentOnce: true } as const;
    return this.#send(attempt, this.#session, request);
  }

  /** Follows only those redirects that come back to the URL, which a browser would get past. */
  async get(attempt: Try, url: string, planBody: Request['planBody']): Promise<Answer> {
    const first = await this.#send(attempt, this.#session, { url, method: 'GET', planBody });
    const { redirectTo, setsCookie } = first.exchange;
    if (redirectTo === null) return first;
    const isSame = (other: string) => urlKey(other) === urlKey(url);
    // It only respells its own URL, or sets a cookie for it.
    const isDetour = isSame(redirectTo) && (setsCookie || redirectTo !== url);
    if (!isDetour && attempt.task.kind !== 'cookie-page') return first;

    const session = await this.#session.keepingCookies();
    for (let answer = first, hop = 0; hop < MAX_REDIRECT_HOPS; hop += 1) {
      session.remember(answer.exchange.url, answer.outcome.head);
      const next = answer.exchange.redirectTo;
      if (next === null || !isHttpUrl(next) || !(isSame(next) || attempt.mayRequest(next))) break;
      await attempt.awaitTurn(next);
      answer = await this.#send(attempt, session, { url: next, method: 'GET', planBody });
      if (isSame(next)) return { ...answer, exchange: { ...answer.exchange, url } };
    }
    return first;
  }

  async #send(
    { task, facts, signal, answerTimeoutMs, onAnswered }: Sending,
    session: Session,
    request: Request,
  ): Promise<Answer> {
    const budgetMs = this.#settings.pageTimeoutSeconds * 1000;
    const isBrief = !isEssential(task) && task.kind !== 'sitemap';
    const credentials = session.headersFor(request.url);
    const outcome = await this.#client.send({
      url: request.url,
      method: request.method,
      planBody: request.planBody,
      isSentOnce: request.isSentOnce,
      timeoutMs: isBrief ? Math.min(budgetMs, OTHER_HOSTS_TIMEOUT_MS) : budgetMs,
      answerTimeoutMs,
      onAnswered,
      signal,
      headers: {
        'user-agent': this.#userAgent,
        accept: acceptFor(task),
        'accept-encoding': 'gzip, deflate, br',
        ...credentials,
      },
    });
    if (task.isInternal) session.remember(request.url, outcome.head);
    const exchange = toExchange(request.url, outcome, facts);
    if (task.kind === 'resource') exchange.sentCredentials = Object.keys(credentials).length > 0;
    // The first requests to each origin have rank 0. On every page it would only take up room.
    if (task.rank === 0 && task.isInternal && outcome.certificate !== undefined)
      exchange.certificate = outcome.certificate;
    return { outcome, exchange };
  }
}
