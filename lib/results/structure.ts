// A site's pages as a tree of its URL paths, cut to what one picture can show.
import { originOf } from '../scope/url.js';
import { HEALTHS, type Health, type HealthCounts } from './page-health.js';
import { HEALTH_SQL, inSection } from './query/page-filter.js';
import type { ResultFile } from './result-file.js';
import { idRanges, selectJson } from './select.js';

/** How many parts each level lists. The rest are added up. */
const MOST_PARTS = [100, 6];
const PAGES_A_READ = 20_000;

export interface Section {
  /** Without a trailing slash. Empty for the whole of a run on several origins. */
  url: string;
  /** An origin or a path segment. Empty for the part that holds a section's own page. */
  name: string;
  pages: number;
  health: HealthCounts;
  /** The URL of its page, if it has only one. */
  onlyPage: string | null;
  /** The largest first, then the least healthy. Empty at the last level. */
  parts: Section[];
  rest: { parts: number; pages: number; health: HealthCounts } | null;
}

interface Tally {
  pages: number;
  health: HealthCounts;
  firstPage: string;
  parts: Map<string, Tally> | null;
}

function noPages(firstPage = ''): Tally {
  const health = { error: 0, warning: 0, notice: 0, clean: 0, unaudited: 0 };
  return { pages: 0, health, firstPage, parts: null };
}

/** The names of the parts that lead from a section to one of its pages. */
function namesBetween(section: string, url: string): string[] {
  const start = section === '' ? originOf(url) : section;
  const names = section === '' ? [start] : [];
  const end = url.includes('?') ? url.indexOf('?') : url.length;
  for (let from = start.length + 1; names.length < MOST_PARTS.length && names.at(-1) !== '';) {
    const slash = url.indexOf('/', from);
    const to = slash === -1 ? end : Math.min(slash, end);
    names.push(url.slice(from, to));
    from = to + 1;
  }
  return names;
}

function tallyOf({ database }: ResultFile, section: string): Tally {
  const { sql, values } = section === '' ? { sql: '1', values: [] } : inSection(section);
  const read = `
    SELECT json_group_array(json_array(url, ${HEALTH_SQL})) AS json
    FROM pages NOT INDEXED WHERE id BETWEEN ? AND ? AND ${sql}`;
  let root: Tally | undefined;
  for (const range of idRanges(database, 'pages', PAGES_A_READ)) {
    const pages = selectJson(database, read, [...range, ...values]) as [string, Health][];
    for (const [url, health] of pages) {
      let tally = (root ??= noPages(url));
      const passed = [tally];
      for (const name of namesBetween(section, url)) {
        const parts = (tally.parts ??= new Map<string, Tally>());
        tally = parts.get(name) ?? noPages(url);
        parts.set(name, tally);
        passed.push(tally);
      }
      for (const each of passed) {
        each.pages++;
        each.health[health]++;
      }
    }
  }
  return root ?? noPages();
}

type Part = [name: string, tally: Tally];

function byWeight([name, one]: Part, [otherName, other]: Part): number {
  return (
    other.pages - one.pages ||
    other.health.error - one.health.error ||
    other.health.warning - one.health.warning ||
    other.health.notice - one.health.notice ||
    (name < otherName ? -1 : 1)
  );
}

/** A folder can have 100,000 parts, which need not all be sorted. */
function heaviest(parts: Iterable<Part>, most: number): Part[] {
  const kept: Part[] = [];
  for (const part of parts) {
    const place = kept.findLastIndex((each) => byWeight(each, part) < 0) + 1;
    if (place === most) continue;
    kept.splice(place, 0, part);
    if (kept.length > most) kept.pop();
  }
  return kept;
}

function sectionOf(url: string, name: string, tally: Tally, level: number): Section {
  const { pages, health, firstPage } = tally;
  const all = level > 0 && pages === 1 ? null : tally.parts;
  const listed = heaviest(all ?? [], MOST_PARTS[level] ?? 0);
  const rest = { parts: (all?.size ?? 0) - listed.length, pages, health: { ...health } };
  for (const [, part] of listed) {
    rest.pages -= part.pages;
    for (const each of HEALTHS) rest.health[each] -= part.health[each];
  }
  const parts = listed.map(([part, below]) =>
    sectionOf([url, part].filter(Boolean).join('/'), part, below, level + 1),
  );
  const onlyPage = pages === 1 ? firstPage : null;
  return { url, name, pages, health, onlyPage, parts, rest: rest.parts > 0 ? rest : null };
}

/** All that sort between two URLs of one origin have that origin too. */
function onlyOriginOf({ database }: ResultFile): string {
  const [ends] = database.all<Record<'first' | 'last', string | null>>(
    'SELECT (SELECT min(url) FROM pages) AS first, (SELECT max(url) FROM pages) AS last',
  );
  const origin = originOf(ends?.first ?? '');
  return origin === originOf(ends?.last ?? '') ? origin : '';
}

/** Two levels below a section, or without one, below the top of the site. */
export function structureOf(result: ResultFile, section?: string): Section {
  const url = section?.replace(/\/$/, '') ?? onlyOriginOf(result);
  const name = url === originOf(url) ? url : url.slice(url.lastIndexOf('/') + 1);
  return sectionOf(url, name, tallyOf(result, url), 0);
}
