import { isExtraKind, type Skip, type Target, type TargetKind } from '../../facts/crawl.js';
import { MAX_REDIRECT_HOPS, type Exchange } from '../../facts/exchange.js';
import { hasCredentials, hostOf, isHttpUrl, keptCopyOf, urlKey } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';
import { newTask, type Task } from '../task.js';
import type { PageLane } from './page-lane.js';
import type { Scope } from './scope.js';
import { UrlMap } from './url-map.js';

interface TargetEntry {
  url: string;
  kind: TargetKind;
  foundOn: string;
  hops: number;
  /** `page`: it is known as a page, which holds its fate. */
  fate: 'open' | 'page' | 'checked' | Skip;
  exchange?: Exchange;
}

interface How {
  hops?: number;
  refusal?: Skip | null;
}

const LEAST_DEFAULT_CAP = 5000;
const THROTTLED_BEFORE_GIVING_UP = 5;
// These keep a URL from being crawled, but not from a status check.
const STILL_CHECKED = new Set<Skip['reason']>([
  'nofollow',
  'index-only',
  'outside-regions',
  'not-given',
  'not-included',
  'not-subpage',
  'rewritten',
  'same-page',
]);

/** Such a URL could have been a page. */
function isPageLike(kind: TargetKind): boolean {
  return kind === 'canonical' || kind === 'hreflang' || kind === 'internal';
}

/** A URL that is named in several ways is checked as the weightiest of them. */
function weightOf(kind: TargetKind): number {
  return isPageLike(kind) ? 0 : isExtraKind(kind) ? 1 : 2;
}

export interface TargetLaneState {
  entries: TargetEntry[];
  screened: number;
  judged: number;
  followed: number;
  used: { resources: number; links: number; extras?: number };
}

/**
 * Resources, external links and other URLs that are not crawled, which get a status check once the pages are done.
 * Three cursors move through them in order of first mention: screened against the settings,
 * judged by robots.txt, and followed to where they redirect.
 */
export class TargetLane {
  readonly #settings: Settings;
  readonly #scope: Scope;
  readonly #pages: PageLane;
  readonly #offer: (task: Task) => void;
  readonly #state: TargetLaneState;
  readonly #byKey: Map<string, TargetEntry>;
  readonly #counts = { open: 0, checked: 0 };
  readonly #throttledInARow = new Map<string, number>();

  constructor(
    parts: { settings: Settings; scope: Scope; pages: PageLane; offer: (task: Task) => void },
    saved?: TargetLaneState,
  ) {
    this.#settings = parts.settings;
    this.#scope = parts.scope;
    this.#pages = parts.pages;
    this.#offer = parts.offer;
    const used = { resources: 0, links: 0 };
    this.#state = saved ?? { entries: [], screened: 0, judged: 0, followed: 0, used };
    const { entries, screened, judged } = this.#state;
    this.#byKey = new UrlMap(entries.map((entry) => [urlKey(entry.url), entry]));
    entries.slice(0, screened).forEach((entry, index) => {
      if (entry.fate === 'open' || entry.fate === 'checked') this.#counts[entry.fate] += 1;
      if (entry.fate === 'open' && index < judged) this.#offer(this.#taskFor(entry));
    });
    // Exclusions may have been added while the run was paused.
    this.#withdraw(({ url }) =>
      this.#scope.isInternal(url) ? this.#scope.rules.addedExclusionOf(url) : null,
    );
  }

  get counts(): Readonly<{ open: number; checked: number }> {
    return this.#counts;
  }

  /** `refusal` holds only as long as no other mention comes without one. */
  mention(
    url: string,
    kind: TargetKind,
    foundOn: string,
    { hops = 0, refusal = null }: How = {},
  ): void {
    const known = this.#byKey.get(urlKey(url));
    if (known === undefined) {
      const entry: TargetEntry = {
        url: keptCopyOf(url),
        kind,
        foundOn,
        hops,
        fate: refusal ?? 'open',
      };
      this.#byKey.set(urlKey(entry.url), entry);
      this.#state.entries.push(entry);
    } else if (hops === 0) {
      if (weightOf(kind) > weightOf(known.kind)) known.kind = kind;
      if (refusal === null) known.fate = 'open';
    }
  }

  isOpen(url: string): boolean {
    return this.#byKey.get(urlKey(url))?.fate === 'open';
  }

  settle(exchange: Exchange): void {
    const entry = this.#byKey.get(urlKey(exchange.url));
    if (entry?.fate !== 'open') return;
    entry.fate = 'checked';
    entry.exchange = exchange;
    this.#counts.open -= 1;
    this.#counts.checked += 1;
    const host = hostOf(entry.url);
    const throttled = exchange.throttled ? (this.#throttledInARow.get(host) ?? 0) + 1 : 0;
    this.#throttledInARow.set(host, throttled);
    if (throttled >= THROTTLED_BEFORE_GIVING_UP) {
      this.#withdraw(({ url }) =>
        hostOf(url) === host ? { reason: 'not-reached', detail: 'its host kept throttling' } : null,
      );
    }
  }

  /** Moves the cursors as far as they go, and says whether the lane is done. */
  advance(): boolean {
    const state = this.#state;
    do {
      this.#screen();
      this.#judge();
      this.#follow();
    } while (state.screened < state.entries.length);
    return state.followed === state.entries.length;
  }

  targets(): Target[] {
    return this.#state.entries.flatMap((entry): Target[] => {
      const { url, kind, foundOn, hops, exchange = null } = entry;
      const fate = entry.fate === 'open' ? this.#fateBySettings(entry) : entry.fate;
      if (fate === 'page' && isPageLike(kind) && hops === 0) return [];
      const unchecked: Skip | null = fate === 'open' ? { reason: 'not-reached' } : null;
      const skip = typeof fate === 'object' ? fate : unchecked;
      return [{ url, kind, foundOn, isHop: hops > 0, exchange, skip }];
    });
  }

  save(): TargetLaneState {
    return this.#state;
  }

  #withdraw(refusalOf: (entry: TargetEntry) => Skip | null): void {
    for (const entry of this.#state.entries.slice(0, this.#state.screened)) {
      const skip = entry.fate === 'open' ? refusalOf(entry) : null;
      if (skip === null) continue;
      entry.fate = skip;
      this.#counts.open -= 1;
    }
  }

  #screen(): void {
    const state = this.#state;
    for (let entry; (entry = state.entries[state.screened]); state.screened += 1) {
      if (entry.fate === 'open') entry.fate = this.#fateBySettings(entry);
      if (entry.fate === 'open' && entry.hops === 0) entry.fate = this.#takeFromCap(entry);
      if (entry.fate !== 'open') continue;
      this.#counts.open += 1;
      // Asks for all the robots.txt files now, so that they load side by side.
      this.#scope.canJudge(entry.url);
    }
  }

  #judge(): void {
    const state = this.#state;
    for (let entry; (entry = state.entries[state.judged]); state.judged += 1) {
      if (entry.fate !== 'open') continue;
      if (!this.#scope.canJudge(entry.url)) return;
      entry.fate = this.#scope.refusalOf(entry.url) ?? 'open';
      if (entry.fate === 'open') this.#offer(this.#taskFor(entry));
      else this.#counts.open -= 1;
    }
  }

  #follow(): void {
    const state = this.#state;
    for (; state.followed < state.judged; state.followed += 1) {
      const entry = state.entries[state.followed];
      if (entry === undefined || entry.fate === 'open') return;
      const next = entry.exchange?.challenge === null ? entry.exchange.redirectTo : null;
      if (next !== null && isHttpUrl(next))
        this.mention(next, entry.kind, entry.url, { hops: entry.hops + 1 });
    }
  }

  #fateBySettings({ url, kind, hops }: TargetEntry): TargetEntry['fate'] {
    const page = this.#pages.find(url);
    if (page?.fate === 'done') return 'page';
    const isInternal = this.#scope.isInternal(url);
    if (isPageLike(kind) && hops === 0 && isInternal && page !== undefined) {
      // A limit that kept it from being a page keeps it from being checked too.
      if (typeof page.fate === 'string' || !STILL_CHECKED.has(page.fate.reason)) return 'page';
    }
    const exclusion = this.#scope.exclusionOf(url);
    if (exclusion !== null) return exclusion;
    const asPage = isInternal && isPageLike(kind) ? this.#scope.rules.refusalOf(url, false) : null;
    if (asPage !== null && !STILL_CHECKED.has(asPage.reason)) return asPage;
    if (!isInternal && !this.#settings.external) return { reason: 'external-off' };
    const isResource = kind !== 'external' && !isPageLike(kind);
    if (isResource && !this.#settings.resources) return { reason: 'resources-off' };
    if (hasCredentials(url)) return { reason: 'credentials' };
    return hops > MAX_REDIRECT_HOPS ? { reason: 'max-redirects' } : 'open';
  }

  #takeFromCap(entry: TargetEntry): TargetEntry['fate'] {
    const { used } = this.#state;
    // The pages are done by now, so this does not depend on when answers came.
    const byDefault = Math.max(LEAST_DEFAULT_CAP, this.#pages.doneCount);
    if (this.#isLink(entry)) {
      return used.links++ < (this.#settings.maxExternalLinks ?? byDefault)
        ? 'open'
        : { reason: 'max-external-links' };
    }
    // Counted apart, so that a social image on every page cannot crowd out the scripts.
    const count = isExtraKind(entry.kind)
      ? (used.extras = (used.extras ?? 0) + 1)
      : ++used.resources;
    return count <= (this.#settings.maxResources ?? byDefault)
      ? 'open'
      : { reason: 'max-resources' };
  }

  #isLink({ url, kind }: TargetEntry): boolean {
    return kind === 'external' || (isPageLike(kind) && !this.#scope.isInternal(url));
  }

  #taskFor(entry: TargetEntry): Task {
    const kind = this.#isLink(entry) ? 'link' : 'resource';
    return { ...newTask(kind, entry.url, 1, this.#scope.isInternal(entry.url)), use: entry.kind };
  }
}
