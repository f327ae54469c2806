import type { SitemapFile, SitemapVisit, Skip } from '../../facts/crawl.js';
import { MAX_REDIRECT_HOPS } from '../../facts/exchange.js';
import { movesScope } from '../../scope/hosts.js';
import { hasCredentials, isHttpUrl, urlKey } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';
import { defaultSitemapEntries } from '../../settings/sources.js';
import { newTask, type Task } from '../task.js';
import type { Scope } from './scope.js';

export interface SitemapEntry extends Omit<SitemapFile, 'visit'> {
  hops: number;
  source: 'sitemap' | 'feed';
  /** The user named it, or the file that leads to it. */
  isGiven: boolean;
}

type SitemapMention = Omit<SitemapEntry, 'skip' | 'hops'> & { hops?: number };

/** What a sitemap's visit names. */
export interface SitemapLeads {
  redirectTo: string | null;
  sitemaps: string[];
  pages: { url: string; lastmod?: string; alternates?: string[] }[];
}

export interface SitemapLaneState {
  entries: SitemapEntry[];
  judged: number;
  read: number;
  /** The entries of the files read so far. */
  listed?: number;
}

const RANK = 1;
/** Each may be 50 MiB, and waits in memory for those before it. */
const MAX_FILES_AHEAD = 4;
const ALTERNATES_AN_ENTRY = 4;
const FULL: Skip = { reason: 'max-sitemaps', setting: 'maxSitemapEntries' };

export function sitemapLeadsOf({ exchange, facts }: SitemapVisit): SitemapLeads {
  const entries = facts?.entries ?? [];
  const isIndex = facts?.format === 'index';
  return {
    redirectTo: exchange.challenge === null ? exchange.redirectTo : null,
    sitemaps: isIndex ? entries.map(({ url }) => url) : [],
    pages: isIndex
      ? []
      : entries.map(({ url, lastmod, alternates }) => ({
          url,
          lastmod,
          alternates: alternates?.map((each) => each.url),
        })),
  };
}

/** Sitemaps and feeds, in the order in which they were named. */
export class SitemapLane {
  readonly #settings: Settings;
  readonly #scope: Scope;
  readonly #offer: (task: Task) => void;
  readonly #entries: SitemapEntry[];
  readonly #places: Map<string, number>;
  #judged: number;
  #read: number;
  #listed: number;
  /** The places of the files that are offered and not yet read. */
  readonly #ahead: number[] = [];
  #offeredUpTo: number;

  constructor(
    settings: Settings,
    scope: Scope,
    offer: (task: Task) => void,
    saved?: SitemapLaneState,
  ) {
    this.#settings = settings;
    this.#scope = scope;
    this.#offer = offer;
    this.#entries = saved?.entries ?? [];
    this.#places = new Map(this.#entries.map(({ url }, place) => [urlKey(url), place]));
    this.#judged = saved?.judged ?? 0;
    this.#read = saved?.read ?? 0;
    this.#listed = saved?.listed ?? 0;
    this.#offeredUpTo = this.#read;
    this.#offerAhead();
  }

  get isDone(): boolean {
    return this.#read === this.#entries.length;
  }

  /** The files read so far list all the entries that the run takes in. */
  get isFull(): boolean {
    const { maxSitemapEntries, maxPages } = this.#settings;
    return this.#listed >= (maxSitemapEntries ?? defaultSitemapEntries(maxPages));
  }

  hasRead(url: string): boolean {
    return (this.#places.get(urlKey(url)) ?? Infinity) < this.#read;
  }

  mention(mention: SitemapMention): void {
    const entry = { hops: 0, ...mention, skip: null };
    if (!isHttpUrl(entry.url) || this.#places.has(urlKey(entry.url))) return;
    this.#places.set(urlKey(entry.url), this.#entries.length);
    this.#entries.push({ ...entry, skip: this.#refusalOf(entry) });
  }

  /** The next file to take in, if robots.txt has been heard on it. */
  head(): SitemapEntry | undefined {
    for (let entry; (entry = this.#entries[this.#judged]); this.#judged += 1) {
      if (entry.skip !== null) continue;
      if (!this.#scope.canJudge(entry.url)) break;
      entry.skip = this.#scope.refusalOf(entry.url);
    }
    while (this.#read < this.#judged && this.#entries[this.#read]?.skip) this.#read += 1;
    this.#offerAhead();
    return this.#read < this.#judged ? this.#entries[this.#read] : undefined;
  }

  finish(
    { url: foundOn, source, isGiven, hops }: SitemapEntry,
    { redirectTo, sitemaps, pages }: SitemapLeads,
  ): void {
    this.#read += 1;
    const from = { foundOn, source, isGiven };
    if (redirectTo !== null)
      this.mention({ ...from, url: redirectTo, namedBy: 'redirect', hops: hops + 1 });
    for (const url of sitemaps) this.mention({ ...from, url, namedBy: 'index' });
    const alternates = pages.reduce((sum, page) => sum + (page.alternates?.length ?? 0), 0);
    this.#listed += sitemaps.length + pages.length + Math.floor(alternates / ALTERNATES_AN_ENTRY);
    if (!this.isFull) return;
    // How far robots.txt has been asked about them depends on timing, so it gives no reason here.
    for (const entry of this.#entries.slice(this.#read)) entry.skip = FULL;
    this.#read = this.#judged = this.#entries.length;
  }

  readUrls(): string[] {
    return this.#entries
      .slice(0, this.#read)
      .flatMap(({ url, skip }) => (skip === null ? url : []));
  }

  files(
    wanted: SitemapEntry['source'],
    visitOf: (url: string) => SitemapVisit | undefined,
  ): SitemapFile[] {
    return this.#entries.flatMap(({ url, namedBy, foundOn, skip, source }, index) => {
      if (source !== wanted) return [];
      const visit = (index < this.#read && skip === null ? visitOf(url) : null) ?? null;
      const unread: Skip = skip ?? { reason: 'not-reached' };
      return { url, namedBy, foundOn, visit, skip: visit === null ? unread : null };
    });
  }

  save(): SitemapLaneState {
    return { entries: this.#entries, judged: this.#judged, read: this.#read, listed: this.#listed };
  }

  #refusalOf({ url, hops, foundOn, isGiven }: SitemapEntry): Skip | null {
    if (hasCredentials(url)) return { reason: 'credentials' };
    const staysHome =
      this.#scope.isUsers(url) || (isGiven && foundOn !== null && movesScope(foundOn, url));
    if (!staysHome && !this.#settings.external) return { reason: 'external-off' };
    const { hosts } = this.#scope;
    const denial = staysHome ? hosts.denialOf(url) : hosts.exclusionOf(url);
    if (denial !== null) return denial;
    if (hops > MAX_REDIRECT_HOPS) return { reason: 'max-redirects' };
    return this.#entries.length >= this.#settings.maxSitemaps ? { reason: 'max-sitemaps' } : null;
  }

  #offerAhead(): void {
    while ((this.#ahead[0] ?? Infinity) < this.#read) this.#ahead.shift();
    while (this.#offeredUpTo < this.#judged && this.#ahead.length < MAX_FILES_AHEAD) {
      const place = this.#offeredUpTo++;
      const entry = this.#entries[place];
      if (entry?.skip !== null) continue;
      this.#ahead.push(place);
      this.#offer(newTask('sitemap', entry.url, RANK, this.#scope.isUsers(entry.url)));
    }
  }
}
