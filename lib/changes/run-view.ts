import type { CheckedRow, CheckInfo, PageRow, ResourceRow, SkippedRow } from '../audit/rows.js';
import { isGone } from '../audit/site/fates.js';
import type { SkipReason } from '../facts/crawl.js';
import { MAX_REDIRECT_HOPS } from '../facts/exchange.js';
import type { ResultFile } from '../results/result-file.js';
import { CHECKED, narrowed, PAGES, RESOURCES, SKIPPED } from '../results/schema.js';
import { streamRows } from '../results/select.js';
import type { Summary } from '../results/summary.js';
import { UNREAD_ERRORS } from '../results/tally.js';
import { SESSION_ID } from '../scope/trap-signs.js';
import { urlKey } from '../scope/url.js';

/** What a run learnt of one URL. The URLs in it are keys. */
export interface Standing {
  /** `failed`: the site gave no usable answer. `unread`: the crawler could not get at its answer. */
  fate: 'answered' | 'failed' | 'unread' | 'skipped';
  status: number | null;
  redirectTo: string | null;
  foundOn: string | null;
  role: 'page' | 'sitemap' | 'robots' | 'other';
  /** Why it was not requested, or not as a page. */
  skippedFor: SkipReason | null;
  /** Null unless it was requested as a page. */
  page: PageStanding | null;
}

interface PageStanding extends Pick<PageRow, 'audited' | 'carriedOver' | 'indexable'> {
  /** Its row in the table `pages`. */
  id: number;
  isLinked: boolean;
  inSitemap: boolean;
}

const UNREAD = new Set<string | null>(UNREAD_ERRORS);

/** A session id is another in every run. */
export function comparisonKey(url: string): string {
  return urlKey(url).replace(SESSION_ID, (pair) => pair.slice(0, pair.indexOf('=') + 1));
}

function fateOf(status: number | null, error: string | null): Standing['fate'] {
  if (UNREAD.has(error)) return 'unread';
  if (error !== null) return 'failed';
  return status === null ? 'unread' : 'answered';
}

function roleOf(kind: CheckedRow['kind'] | SkippedRow['kind']): Standing['role'] {
  if (kind === 'sitemap' || kind === 'feed') return 'sitemap';
  return kind === 'robots' || kind === 'page' ? kind : 'other';
}

export function fails({ fate, status }: Standing): boolean {
  return fate === 'failed' || (fate === 'answered' && (status ?? 0) >= 400);
}

/** The run knows what is at this URL, even if that is nothing. A refusal or a 5xx hides it. */
export function isPlainToSee(standing: Standing): boolean {
  return standing.fate === 'answered' && (!fails(standing) || isGone(standing.status));
}

/** One of two compared runs: every URL that it met, by a key that the two share. */
export class RunView {
  readonly file: ResultFile;
  readonly summary: Summary;
  readonly checks: ReadonlyMap<string, CheckInfo>;
  /** Spells one of this run's URLs as the comparison does. */
  readonly moved: (url: string) => string;
  readonly #standings = new Map<string, Standing>();
  #hasLinkAnalysis = false;

  constructor(file: ResultFile, moved: (url: string) => string = (url) => url) {
    this.file = file;
    this.summary = file.summary();
    this.checks = new Map(file.checks().map((check) => [check.code, check]));
    this.moved = moved;
    // A later role replaces an earlier one.
    this.#readSkipped();
    this.#readChecked();
    this.#readPages();
  }

  get hasLinkAnalysis(): boolean {
    return this.#hasLinkAnalysis;
  }

  keyOf(url: string): string {
    return comparisonKey(this.moved(url));
  }

  at(key: string): Standing | undefined {
    return this.#standings.get(key);
  }

  entries(): Iterable<[string, Standing]> {
    return this.#standings;
  }

  some(holds: (standing: Standing, key: string) => boolean): boolean {
    for (const [key, standing] of this.#standings) if (holds(standing, key)) return true;
    return false;
  }

  /** Where a URL's redirects end. A loop counts as a failure. */
  endOf(key: string): Standing | undefined {
    let standing = this.at(key);
    for (let hops = 0; standing?.fate === 'answered' && standing.redirectTo !== null; hops++) {
      if (hops > MAX_REDIRECT_HOPS) return { ...standing, fate: 'failed' };
      standing = this.at(standing.redirectTo);
    }
    return standing;
  }

  #keyOrNull(url: string | null): string | null {
    return url === null ? null : this.keyOf(url);
  }

  #readSkipped(): void {
    const table = narrowed(SKIPPED, ['url', 'reason', 'foundOn', 'kind']);
    for (const { url, reason, foundOn, kind } of streamRows(this.file.database, table)) {
      if (reason === 'not-a-url') continue;
      this.#standings.set(this.keyOf(url), {
        fate: 'skipped',
        status: null,
        redirectTo: null,
        foundOn: this.#keyOrNull(foundOn),
        role: roleOf(kind),
        skippedFor: reason,
        page: null,
      });
    }
  }

  #readChecked(): void {
    const { database } = this.file;
    // Only this table tells a host that is gone from one that turned the crawler away.
    const errors = new Map<string, ResourceRow['error']>();
    for (const row of streamRows(database, narrowed(RESOURCES, ['url', 'finalUrl', 'error']))) {
      if (row.error !== null) errors.set(row.finalUrl ?? row.url, row.error);
    }
    for (const { url, kind, status, redirectTo, foundOn, skip } of streamRows(database, CHECKED)) {
      this.#standings.set(this.keyOf(url), {
        fate: fateOf(status, status === null ? (errors.get(url) ?? null) : null),
        status,
        redirectTo: this.#keyOrNull(redirectTo),
        foundOn: this.#keyOrNull(foundOn),
        role: roleOf(kind),
        skippedFor: skip?.reason ?? null,
        page: null,
      });
    }
  }

  #readPages(): void {
    // prettier-ignore
    const table = narrowed(PAGES, [
      'url', 'status', 'error', 'redirectTo', 'foundOn', 'audited', 'carriedOver', 'indexable', 'inlinks', 'inSitemap',
    ]);
    let id = 0;
    for (const row of streamRows(this.file.database, table)) {
      const { status, audited, carriedOver, indexable, inlinks, inSitemap } = row;
      if (inlinks !== null) this.#hasLinkAnalysis = true;
      this.#standings.set(this.keyOf(row.url), {
        fate: fateOf(status, row.error),
        status,
        redirectTo: this.#keyOrNull(row.redirectTo),
        foundOn: this.#keyOrNull(row.foundOn),
        role: 'page',
        skippedFor: null,
        page: { id: ++id, audited, carriedOver, indexable, isLinked: inlinks !== 0, inSitemap },
      });
    }
  }
}
