import type {
  PageVisit,
  RobotsFile,
  SitemapVisit,
  SkippedUrl,
  TargetKind,
} from '../facts/crawl.js';
import type { Exchange } from '../facts/exchange.js';
import { urlKey } from '../scope/url.js';
import type { Move } from '../settings/checks/migration.js';

export type TaskKind =
  | 'robots'
  | 'sitemap'
  | 'page'
  /** A page in a redirect loop, tried again with the cookies that the loop sets. */
  | 'cookie-page'
  /** A page that answered 200, asked again to tell a lockout from a protected section. */
  | 'witness'
  /** A URL that nothing names, read as a page would be. */
  | 'probe'
  /** Status and size, by GET. */
  | 'resource'
  /** Status only: HEAD, then GET where HEAD fails. */
  | 'link';

export interface Task {
  /** The same in every leg: results, retries and suspects are matched by it. */
  key: string;
  kind: TaskKind;
  url: string;
  /** Lower goes first. */
  rank: number;
  isInternal: boolean;
  /** What a trusted sitemap says of a page. */
  lastmod?: string;
  /** What a resource is wanted as. */
  use?: TargetKind;
  /** A probe, or its robots.txt. It gets the little patience of other hosts, as it may well fail. */
  isForProbe?: true;
}

/** The first result of every run. It answers no task. */
export interface UrlListResult {
  key: 'list';
  kind: 'list';
  urls: string[];
  rejectedRows: SkippedUrl[];
  /** The whole map of a migration check, whose old URLs are among `urls`. */
  migration?: Move[];
}

export type TaskResult = { key: string } & (
  | UrlListResult
  | { kind: 'robots'; file: RobotsFile }
  | { kind: 'sitemap'; visit: SitemapVisit }
  | { kind: 'page' | 'cookie-page' | 'probe'; visit: PageVisit }
  | { kind: 'witness' | 'resource' | 'link'; exchange: Exchange }
);

/** A number of tries, and the milliseconds that they took between them. */
export interface Effort {
  tries: number;
  ms: number;
}

export function taskKey(kind: TaskKind, url: string): string {
  return `${kind} ${urlKey(url)}`;
}

export function newTask(kind: TaskKind, url: string, rank: number, isInternal: boolean): Task {
  return { key: taskKey(kind, url), kind, url, rank, isInternal };
}

/** Whether the site's own answer is worth the full budgets of time and tries. */
export function isEssential({ isInternal, isForProbe }: Task): boolean {
  return isInternal && isForProbe === undefined;
}

export function robotsUrlOf(origin: string): string {
  return `${origin}/robots.txt`;
}
