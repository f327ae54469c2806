import { comparisonKey } from '../changes/run-view.js';
import type { Ending, StopReason } from '../facts/ending.js';
import type { Change } from '../results/change-rows.js';
import type { Alerts } from '../settings/alerts.js';
import type { News, Told } from './news.js';
import { TOPICS, type Compared } from './topics.js';

export interface Observed extends Compared {
  ending: Pick<Ending, 'state' | 'stopReason'>;
  /** Since the baseline. */
  changes: Iterable<Change>;
  /** Whether the run learnt what is at this URL now, be that nothing. */
  hasSeen(url: string): boolean;
}

export interface Decision {
  /** Empty when the list is to hear nothing. */
  news: News[];
  /** For the next run that has the same baseline. */
  told: Told;
}

const ENDINGS_THAT_SAW_THE_SITE: readonly (StopReason | null)[] = [
  null,
  'max-pages',
  'max-legs',
  'blocked-by-robots',
];

/**
 * A crawl that went wrong is its owner's affair, and what it found may be due to that. It becomes
 * no baseline, so the next good run tells whatever is real.
 */
function isJudged(topic: string, { state, stopReason }: Observed['ending']): boolean {
  if (state === 'failed' || state === 'cancelled') return false;
  return topic === 'robotsTxt' || ENDINGS_THAT_SAW_THE_SITE.includes(stopReason);
}

/** More than a mail quotes of one topic's code or name. */
const KEPT_WHOLE = 50;

/** The changes after the first few of their sort are only counted, so their values are let go. */
function keeperOfExamples(): (topic: string, change: Change) => Change {
  const counts = new Map<string, number>();
  return (topic, change) => {
    const sort = `${topic} ${change.code ?? change.name ?? ''}`;
    const count = counts.get(sort) ?? 0;
    counts.set(sort, count + 1);
    return count < KEPT_WHOLE ? change : { ...change, before: null, after: null };
  };
}

/** What the alert list is to hear of a run. `earlier` was told by runs with the same baseline. */
export function decide(alerts: Alerts, observed: Observed, earlier: Told = new Map()): Decision {
  const topics = Object.entries(TOPICS)
    .filter(([name]) => isJudged(name, observed.ending))
    .map(([name, topicOf]) => {
      return { name, topic: topicOf(alerts, observed), fresh: new Map<string, Change>() };
    });
  const told = new Map<string, string>();
  const kept = keeperOfExamples();
  for (const change of observed.changes) {
    for (const { name, topic, fresh } of topics) {
      const identity = topic.identify(change);
      if (identity === null) continue;
      const key = `${name} ${identity} ${comparisonKey(change.url)}`;
      if (earlier.has(key)) told.set(key, change.url);
      else if (!fresh.has(key)) fresh.set(key, kept(name, change));
    }
  }

  const news = topics.flatMap(({ topic, fresh }) => {
    const items = fresh.size === 0 ? [] : topic.tell([...fresh.values()]);
    if (items.length > 0) for (const [key, { url }] of fresh) told.set(key, url);
    return items;
  });
  // Only what was seen to be mended is news again when it comes back.
  for (const [key, url] of earlier) {
    if (told.has(key)) continue;
    const wasJudged = topics.some(({ name }) => key.startsWith(`${name} `));
    if (!wasJudged || !observed.hasSeen(url)) told.set(key, url);
  }
  return { news, told };
}
