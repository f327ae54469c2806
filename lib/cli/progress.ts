import { STATUS_CODES } from 'node:http';
import { formatNumber } from '../audit/format.js';
import type { CrawlCounts } from '../crawl/frontier/frontier.js';
import type { StartCheck } from '../crawl/start/start-verdict.js';
import type { RunProgress } from '../service/drive.js';
import { counted, duration, showStatus, tell } from './terminal.js';

const REDRAW_MS = 200;
const LOG_LINE_MS = 5000;
const RATE_WINDOW_MS = 30_000;

const WHY_UNCHECKED = {
  barred: 'not requested, as robots.txt asks',
  excluded: 'not requested, as it is excluded',
  'asked-to-wait': 'not checked yet, as the site asks to wait',
  'outside-hours': 'not checked yet, as the crawl windows or the cap on pages a day say to wait',
  'host-busy': 'not checked yet, as another audit is using this host. They will share its rate',
};

const WHAT_ENDS_A_WAIT = {
  site: 'the next request is due',
  window: 'the next crawl window opens',
  'daily-cap': "the next day's pages",
};

export function showStartCheck({ url, hops, unchecked, problem }: StartCheck): void {
  const described = hops.map(({ url, status }) =>
    status === null
      ? `${url} no answer`
      : `${url} ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd(),
  );
  if (unchecked !== null) {
    described.push(`${hops.length === 0 ? url : 'the next URL'} ${WHY_UNCHECKED[unchecked]}`);
  }
  tell(`Start URL: ${described.join(' -> ') || url}`);
  if (problem !== null) tell(problem.message);
}

/** Turns a run's events into lines on stderr. */
export class ProgressView {
  readonly #everyMs = process.stderr.isTTY ? REDRAW_MS : LOG_LINE_MS;
  #samples: { at: number; done: number }[] = [];
  #shownAt = 0;
  #latest: { leg: number; counts: CrawlCounts; isBackingOff?: boolean } | null = null;

  readonly show = (event: RunProgress): void => {
    const now = Date.now();
    switch (event.type) {
      case 'leg-started':
        if (!event.isFirst) {
          tell(
            `Resuming crawl: ${counted(event.counts.pagesDone, 'page')} so far (leg ${event.leg})`,
          );
        }
        if (this.#samples.length > 0) break;
        this.#sample(event.counts, now);
        // The first line comes soon, so that a log shows at once that the crawl is under way.
        this.#shownAt = now - this.#everyMs + Math.min(this.#everyMs, 1000);
        break;
      case 'checkpoint':
        break;
      case 'progress':
        this.#latest = event;
        if (now - this.#shownAt >= this.#everyMs) this.#draw(now);
        break;
      case 'waiting':
        tell(
          `Waiting ${duration(event.until - now)} before ${WHAT_ENDS_A_WAIT[event.reason ?? 'site']}.`,
        );
        break;
      case 'analysing':
        this.#draw(now);
        tell('Analysing');
    }
  };

  #draw(now: number): void {
    if (this.#latest === null) return;
    const { leg, counts, isBackingOff } = this.#latest;
    const { pagesDone, pagesQueued, checksDone, checksQueued } = counts;
    const rate = this.#sample(counts, now);
    const queued = pagesQueued + checksQueued;
    const parts = [
      `${counted(pagesDone, 'page')} done`,
      ...(checksDone + checksQueued > 0 ? [counted(checksDone, 'link check')] : []),
      `${formatNumber(queued)} queued`,
      `${rate.toFixed(1)}/s`,
      rate > 0 || queued === 0
        ? `${duration(queued && (1000 * queued) / rate)} left`
        : 'time left unknown',
    ];
    showStatus(`Leg ${leg}: ${parts.join(', ')}${isBackingOff ? ' (backing off)' : ''}`);
    this.#shownAt = now;
    this.#latest = null;
  }

  /** Returns the recent rate, in requests a second. */
  #sample({ pagesDone, checksDone }: CrawlCounts, at: number): number {
    const done = pagesDone + checksDone;
    const oldest = this.#samples[0] ?? { at, done };
    this.#samples = [
      ...this.#samples.filter((sample) => at - sample.at < RATE_WINDOW_MS),
      { at, done },
    ];
    return at > oldest.at ? (1000 * (done - oldest.done)) / (at - oldest.at) : 0;
  }
}
