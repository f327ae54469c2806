import { MAX_REDIRECT_HOPS, type Exchange } from '../../facts/exchange.js';
import type { HttpClient } from '../../fetch/http.js';
import type { Session } from '../../fetch/session.js';
import type { Clock } from '../../platform/ports.js';
import { SECOND, sleep } from '../../platform/time.js';
import { movesScope } from '../../scope/hosts.js';
import { hasCredentials, isHttpUrl, originOf, urlKey } from '../../scope/url.js';
import { userAgentHeader } from '../../settings/requests.js';
import type { Settings } from '../../settings/settings.js';
import { withoutDoubtful, type BaselineStatuses } from '../baseline-statuses.js';
import type { CrawlHours } from '../crawl-hours.js';
import { Scope } from '../frontier/scope.js';
import type { Try } from '../requester.js';
import { agentBlocked, mayBeAgentBlock, problemOf, redirectsAway } from './start-verdict.js';
import type { StartCheck } from './start-verdict.js';
import { newTask, robotsUrlOf, type Task, type TaskResult } from '../task.js';
import type { Traffic } from '../traffic.js';
import { Visitor, type Visit } from '../visitor.js';

const START_ANSWER_MS = 25 * SECOND;
/** robots.txt goes first, but a silent host must not cost its time-out on top of the page's. */
const ROBOTS_HEAD_START_MS = 2 * SECOND;
/** A longer wait is left to the crawl, which can checkpoint it. */
const LONGEST_WAIT_MS = 10 * SECOND;

type Unchecked = NonNullable<StartCheck['unchecked']>;

function isSilence({ status, failure }: Exchange): boolean {
  return status === null && failure?.kind === 'timeout';
}

export interface StartCheckParts {
  settings: Settings;
  client: HttpClient;
  session: Session;
  clock: Clock;
  signal: AbortSignal;
  baseline: BaselineStatuses | null;
  traffic: Traffic;
  hours: CrawlHours;
}

/** Looks at start URLs before anything is crawled. Its answers become the run's first results. */
export class StartChecker {
  readonly results: TaskResult[] = [];
  readonly traffic: Traffic;
  readonly #settings: Settings;
  readonly #client: HttpClient;
  readonly #session: Session;
  readonly #clock: Clock;
  readonly #signal: AbortSignal;
  readonly #baseline: BaselineStatuses | null;
  readonly #hours: CrawlHours;
  readonly #scope: Scope;
  readonly #pages = new Map<string, Exchange | Unchecked>();
  readonly #silentOrigins = new Set<string>();

  constructor(parts: StartCheckParts) {
    this.#baseline = parts.baseline;
    this.#hours = parts.hours;
    this.#settings = parts.settings;
    this.#client = parts.client;
    this.#session = parts.session;
    this.#clock = parts.clock;
    this.#signal = parts.signal;
    this.traffic = parts.traffic;
    this.#scope = new Scope(parts.settings, () => undefined);
  }

  async check(start: string): Promise<StartCheck> {
    const hops: StartCheck['hops'] = [];
    const verdict = (problem: StartCheck['problem'], unchecked: Unchecked | null = null) => ({
      url: start,
      hops,
      problem,
      unchecked,
    });
    for (let url = start; hops.length <= MAX_REDIRECT_HOPS;) {
      const exchange = await this.#pageAt(url);
      if (typeof exchange === 'string') return verdict(null, exchange);
      hops.push({ url, status: exchange.status });
      const next = exchange.challenge === null ? exchange.redirectTo : null;
      if (next === null) return verdict(await this.#diagnose(exchange));
      if (movesScope(url, next)) this.#scope.hosts.takeIn(next);
      if (!isHttpUrl(next) || !this.#scope.isInternal(next))
        return verdict(redirectsAway(url, next));
      if (hasCredentials(next) || hops.some((hop) => urlKey(hop.url) === urlKey(next))) break;
      if (this.#scope.rules.addedExclusionOf(next) !== null) return verdict(null, 'excluded');
      url = next;
    }
    return verdict(null);
  }

  async #pageAt(url: string): Promise<Exchange | Unchecked> {
    const known = this.#pages.get(urlKey(url));
    if (known !== undefined) return known;
    const task = newTask('robots', robotsUrlOf(originOf(url)), 0, true);
    const robots = this.#scope.knowsOrigin(url) ? Promise.resolve() : this.#settle(task);
    await this.#headStart(robots);
    const isBarred = this.#scope.refusalOf(url)?.reason === 'robots-disallowed';
    const pacer = this.traffic.pacerFor(url, true);
    const mustWait = pacer.isBackingOff && pacer.pace.nextAt - this.#clock.now() > LONGEST_WAIT_MS;
    const page = isBarred || mustWait ? null : this.#settle(newTask('page', url, 0, true));
    const [exchange] = await Promise.all([page, robots]);
    const wait = this.#hours.isDayUsed(this.traffic) ? 'outside-hours' : 'asked-to-wait';
    const answer = exchange ?? (isBarred ? 'barred' : wait);
    this.#pages.set(urlKey(url), answer);
    return answer;
  }

  async #headStart(robots: Promise<unknown>): Promise<void> {
    const over = new AbortController();
    const { speed } = this.#settings;
    const gapMs = speed === 'max' ? 0 : SECOND / speed;
    const waited = sleep(this.#clock, ROBOTS_HEAD_START_MS + gapMs, over.signal);
    await Promise.race([robots, waited]).finally(() => over.abort());
  }

  async #settle(task: Task): Promise<Exchange | null> {
    const origin = originOf(task.url);
    for (let last: Visit | undefined; ;) {
      if (last !== undefined && this.#silentOrigins.has(origin)) return this.#keep(task, last);
      if (task.kind === 'page' && this.#hours.takePage(this.traffic, this.#clock.now()))
        return null;
      await this.#awaitTurn(task.url);
      last = await new Visitor(this.#settings, this.#client, this.#session).visit(
        this.#tryAt(task),
      );
      if (task.kind === 'page' && isSilence(last.exchange)) this.#silentOrigins.add(origin);
      const retryAt = this.traffic.afterTry(task, last.exchange, this.#clock.now(), this.#baseline);
      if (retryAt === null || this.#silentOrigins.has(origin)) return this.#keep(task, last);
      // The page's request began a little later, and its silence will make this retry needless.
      const marginMs = isSilence(last.exchange) ? ROBOTS_HEAD_START_MS : 0;
      const waitMs = retryAt - this.#clock.now();
      if (waitMs > LONGEST_WAIT_MS) return null;
      await sleep(this.#clock, waitMs + marginMs, this.#signal);
    }
  }

  #keep(task: Task, { exchange, results }: Visit): Exchange {
    this.results.push(...withoutDoubtful(task, results, this.#baseline));
    for (const result of results) if (result.kind === 'robots') this.#scope.learn(result.file);
    return exchange;
  }

  async #diagnose(exchange: Exchange): Promise<StartCheck['problem']> {
    if (!mayBeAgentBlock(exchange)) return problemOf(exchange);
    // Only to name the cause: what a browser's name gets is never audited.
    const visitor = new Visitor(
      { ...this.#settings, userAgent: 'chrome' },
      this.#client,
      this.#session,
    );
    await this.#awaitTurn(exchange.url);
    const asBrowser = await visitor.visit(this.#tryAt(newTask('witness', exchange.url, 0, true)));
    const isServed = (asBrowser.exchange.status ?? 500) < 400;
    return isServed
      ? agentBlocked(exchange, userAgentHeader(this.#settings.userAgent))
      : problemOf(exchange);
  }

  #tryAt(task: Task): Try {
    return {
      task,
      facts: this.traffic.nextTry(task, this.#clock.now()),
      signal: this.#signal,
      answerTimeoutMs: START_ANSWER_MS,
      awaitTurn: (url) => this.#awaitTurn(url),
      mayRequest: (url) => this.#scope.isInternal(url),
      isExcluded: (url) => this.#scope.exclusionOf(url) !== null,
    };
  }

  #awaitTurn(url: string): Promise<void> {
    const now = this.#clock.now();
    return sleep(
      this.#clock,
      Math.max(0, this.traffic.pacerFor(url, true).book(now) - now),
      this.#signal,
    );
  }
}
