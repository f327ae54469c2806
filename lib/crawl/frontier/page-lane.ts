import type { Skip, SkippedUrl } from '../../facts/crawl.js';
import { keptCopyOf, urlKey } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';
import { RankedQueue } from '../ranked-queue.js';
import { newTask, type Task } from '../task.js';
import type { Gate, Mention } from './gate.js';
import {
  bitOf,
  isExempt,
  isNamedBy,
  OPEN_TO_APPEAL,
  placeOf,
  type PageEntry,
} from './page-entry.js';
import { UrlMap } from './url-map.js';

/** Who is admitted: start URLs alone; then links, up to their share of the limit; then anyone. */
type Phase = 'start' | 'links' | 'all';

export interface PageLaneState {
  entries: PageEntry[];
  tickets: number;
  phase: Phase;
}

const SITEMAP_SHARE = 1 / 5;
const LINKED = bitOf('link');

/**
 * Every would-be page, and the breadth-first order in which they are admitted. It is only ever
 * told about pages in that same order, so what it admits never depends on when answers arrive.
 */
export class PageLane {
  readonly #maxPages: number | null;
  readonly #limitsDepth: boolean;
  readonly #gate: Gate;
  readonly #offer: (task: Task) => void;
  readonly #entries = new UrlMap<PageEntry>();
  readonly #queue = new RankedQueue<PageEntry>();
  readonly #counts = { listed: 0, held: 0, queued: 0, done: 0 };
  #tickets: number;
  #phase: Phase;

  constructor(
    { maxPages, maxDepth }: Settings,
    gate: Gate,
    offer: (task: Task) => void,
    saved?: PageLaneState,
  ) {
    this.#maxPages = maxPages;
    this.#limitsDepth = maxDepth !== 'all';
    this.#gate = gate;
    this.#offer = offer;
    this.#tickets = saved?.tickets ?? 0;
    this.#phase = saved?.phase ?? 'start';
    for (const entry of saved?.entries ?? []) {
      this.#entries.set(urlKey(entry.url), entry);
      if (typeof entry.fate === 'string') this.#counts[entry.fate] += 1;
    }
    for (const entry of saved?.entries ?? []) entry.foundOn &&= this.#asHeld(entry.foundOn);
    for (const entry of this.#inOrder('queued')) this.#line(entry);
  }

  get doneCount(): number {
    return this.#counts.done;
  }

  /** Pages still to come, as far as the page limit lets them. */
  get openCount(): number {
    const { listed, held, queued } = this.#counts;
    return queued + Math.min(listed + held, this.#room(true));
  }

  get isCutByLimit(): boolean {
    return this.#counts.listed + this.#counts.held > this.#room(true);
  }

  find(url: string): PageEntry | undefined {
    return this.#entries.get(urlKey(url));
  }

  head(): PageEntry | undefined {
    return this.#queue.first((entry, place) => entry.fate === 'queued' && placeOf(entry) === place);
  }

  finish(entry: PageEntry): void {
    this.#setFate(entry, 'done');
  }

  /** The scope must be able to judge the URL. Returns what it now is. */
  mention(mention: Mention): PageEntry['fate'] {
    const entry = this.#entryFor(mention);
    const { fate } = entry;
    if (fate === 'done') return fate;
    if (typeof fate === 'object') this.#appeal(entry, fate, mention);
    else if (this.#gate.refusalOfPath(mention) === null) this.#renew(entry, mention);
    return entry.fate;
  }

  /** Takes a link to a page whose place it cannot change, as most are. False for any other. */
  takeIdleLink(url: string, level: number): boolean {
    const entry = this.#entries.get(urlKey(url));
    if (entry === undefined) return false;
    const { fate } = entry;
    if (fate !== 'done' && !(fate === 'queued' && entry.level <= level && entry.hops === 0))
      return false;
    entry.sources |= LINKED;
    return true;
  }

  /** For a URL that is refused before it comes to the gate. */
  skip(mention: Mention, skip: Skip): void {
    const entry = this.#entryFor(mention);
    if (typeof entry.fate === 'object' && entry.fate.reason === 'not-reached') entry.fate = skip;
  }

  /** Takes pages that have not been fetched out again, for exclusions that came later. */
  withdraw(refusalOf: (url: string) => Skip | null): void {
    let hasFreedPlaces = false;
    const capped: PageEntry[] = [];
    for (const entry of this.#entries.values()) {
      const { fate, url } = entry;
      const isCapped = typeof fate === 'object' && fate.reason === 'segment-cap';
      if (fate === 'done' || (typeof fate === 'object' && !isCapped) || isExempt(entry)) continue;
      const skip = refusalOf(url);
      if (skip !== null) this.#setFate(entry, skip);
      else if (isCapped) capped.push(entry);
      if (skip === null || fate !== 'queued') continue;
      this.#gate.returnSegmentPlace(url);
      hasFreedPlaces = true;
    }
    if (!hasFreedPlaces) return;
    for (const entry of capped) this.#setFate(entry, 'held');
    if (this.#phase === 'all') this.#admitTheRest();
    else this.#admitWhileRoom(this.#inOrder('held'), false);
  }

  /** Once the sources are read: pinned URLs first, then what the user gave, then links. */
  open(): void {
    this.#phase = 'links';
    const held = this.#inOrder('held');
    this.#admitWhileRoom(
      held.filter((entry) => isNamedBy(entry, 'pinned')),
      true,
    );
    this.#admitWhileRoom(
      held.filter(({ isGiven }) => isGiven),
      true,
    );
    if (this.#maxPages === null) {
      this.#admitWhileRoom(
        this.#inOrder('listed').filter(({ isGiven }) => isGiven),
        true,
      );
    }
    this.#admitWhileRoom(held, false);
  }

  /**
   * Once links have had their share of the page limit, admits what only sitemaps name, and gives
   * what they leave back to links. Returns false when that has already happened.
   */
  releaseReserve(): boolean {
    if (this.#phase === 'all') return false;
    this.#phase = 'all';
    this.#admitTheRest();
    return true;
  }

  /** The start URLs and where they redirect, whatever became of them. */
  startEntries(): PageEntry[] {
    return [...this.#entries.values()].filter(({ isStart }) => isStart);
  }

  done(): PageEntry[] {
    return this.#inOrder('done');
  }

  skipped(): SkippedUrl[] {
    const unadmitted = this.#room(true) === 0 ? 'max-pages' : 'not-reached';
    return [...this.#entries.values()].flatMap(({ url, foundOn, fate }): SkippedUrl[] => {
      if (fate === 'done') return [];
      if (typeof fate === 'object') return [{ url, foundOn, ...fate }];
      return [{ url, foundOn, reason: fate === 'queued' ? 'not-reached' : unadmitted }];
    });
  }

  save(): PageLaneState {
    return { entries: [...this.#entries.values()], tickets: this.#tickets, phase: this.#phase };
  }

  /** The same text, as the string that the lane holds already. */
  #asHeld(url: string): string {
    const held = this.find(url)?.url;
    return held === url ? held : url;
  }

  #entryFor({
    url,
    foundOn,
    level,
    source,
    isStart,
    isGiven,
    isListed,
    lastmod,
  }: Mention): PageEntry {
    let entry = this.#entries.get(urlKey(url));
    if (entry === undefined) {
      entry = {
        url: keptCopyOf(url),
        foundOn,
        level,
        hops: 0,
        sources: 0,
        fate: { reason: 'not-reached' },
        ticket: 0,
      };
      this.#entries.set(urlKey(entry.url), entry);
    }
    entry.sources |= bitOf(source);
    if (isStart && entry.fate !== 'done') entry.isStart = true;
    if (isGiven) entry.isGiven = true;
    if (isListed) entry.isListed = true;
    if (lastmod !== undefined) entry.lastmod ??= lastmod;
    return entry;
  }

  #appeal(entry: PageEntry, { reason }: Skip, mention: Mention): void {
    const isNew = reason === 'not-reached';
    const isUsersWord =
      mention.isStart === true || mention.source === 'pinned' || mention.isListed === true;
    if (!isNew && !isUsersWord && !OPEN_TO_APPEAL.has(reason)) return;
    // The gate may keep it.
    mention = { ...mention, url: mention.url === entry.url ? entry.url : keptCopyOf(mention.url) };
    const skip = this.#gate.refusalOf(mention);
    if (skip === null) {
      Object.assign(entry, {
        foundOn: mention.foundOn,
        level: mention.level,
        hops: mention.hops ?? 0,
      });
      this.#place(entry, mention);
    } else if (isNew || !OPEN_TO_APPEAL.has(skip.reason) || skip.reason === 'not-given') {
      entry.fate = skip;
      if (isNew && skip.reason === 'nofollow') this.#gate.noteNofollow(mention);
    }
  }

  /** Another way to a page that is already accepted may be shorter, or make it more than listed. */
  #renew(entry: PageEntry, mention: Mention): void {
    const { level, hops = 0, source, foundOn } = mention;
    const isShorter = level < entry.level;
    const becomesLinked = entry.fate === 'listed' && source !== 'sitemap';
    // A sitemap that the crawl found must not reorder links, but a link must not make a limit stricter.
    entry.level =
      becomesLinked && !entry.isGiven && !this.#limitsDepth ? level : Math.min(level, entry.level);
    entry.hops = Math.min(entry.hops, hops);
    if (becomesLinked) entry.foundOn = foundOn ?? entry.foundOn;
    if (entry.fate === 'queued') {
      if (isShorter) this.#queueUp(entry);
    } else if (becomesLinked || mention.isStart === true || source === 'pinned') {
      this.#place(entry, mention);
    }
  }

  #place(entry: PageEntry, { source }: Mention): void {
    const isOpen = this.#phase !== 'start' || entry.isStart === true;
    const mayUseReserve = this.#phase === 'all' || entry.level === 0;
    if (source === 'sitemap') this.#setFate(entry, 'listed');
    else if (isOpen && this.#room(mayUseReserve) > 0) this.#admit(entry);
    else this.#setFate(entry, 'held');
  }

  #admitTheRest(): void {
    const held = this.#inOrder('held').sort((a, b) => a.level - b.level);
    this.#admitWhileRoom([...this.#inOrder('listed'), ...held], true);
  }

  #admitWhileRoom(entries: readonly PageEntry[], withReserve: boolean): void {
    for (const entry of entries) {
      const isWaiting = entry.fate === 'held' || entry.fate === 'listed';
      if (isWaiting && this.#room(withReserve) > 0) this.#admit(entry);
    }
  }

  #room(withReserve: boolean): number {
    if (this.#maxPages === null) return Infinity;
    const reserve = withReserve ? 0 : Math.floor(this.#maxPages * SITEMAP_SHARE);
    return this.#maxPages - reserve - this.#counts.queued - this.#counts.done;
  }

  #admit(entry: PageEntry): void {
    const skip = this.#gate.takeSegmentPlace(entry.url, isExempt(entry));
    if (skip === null) this.#queueUp(entry);
    else this.#setFate(entry, skip);
  }

  #queueUp(entry: PageEntry): void {
    this.#setFate(entry, 'queued');
    this.#line(entry);
  }

  #line(entry: PageEntry): void {
    const place = placeOf(entry);
    this.#queue.push(place, entry);
    // Rank 1, between the start URLs and all other pages, is the sitemaps'.
    const task = newTask('page', entry.url, place === 0 ? 0 : place + 1, true);
    this.#offer(entry.lastmod === undefined ? task : { ...task, lastmod: entry.lastmod });
  }

  #setFate(entry: PageEntry, fate: PageEntry['fate']): void {
    if (typeof entry.fate === 'string') this.#counts[entry.fate] -= 1;
    if (typeof fate === 'string') this.#counts[fate] += 1;
    entry.fate = fate;
    entry.ticket = this.#tickets++;
  }

  #inOrder(fate: PageEntry['fate']): PageEntry[] {
    const entries = [...this.#entries.values()].filter((entry) => entry.fate === fate);
    return entries.sort((a, b) => a.ticket - b.ticket);
  }
}
