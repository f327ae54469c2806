import { repeatsAmong } from './grouping.js';
import type { HtmlPage, Page } from './page.js';
import { MAX_EXAMPLES } from './referrers.js';
import type { Site } from './site.js';

export interface Duplicate {
  page: HtmlPage;
  /** The page itself, and those that it should not share the text with. */
  groupSize: number;
  others: string[];
}

/** Which pages may be alike without fault. */
export interface Excuses {
  /** Pages with the same answer may be. */
  kinOf(page: Page): number | string;
  alternatesOf(page: Page): string[];
}

/** The pages of a group that are kin. */
interface Bundle {
  pages: HtmlPage[];
  /** Those that may share it: this bundle, and its hreflang alternates. */
  excused: Set<Bundle>;
}

/** Going through upper case makes ß equal ss, and the two sigmas equal. */
function folded(text: string): string {
  return text.toUpperCase().toLowerCase().normalize();
}

function bundlesOf(site: Site, group: readonly HtmlPage[], excuses: Excuses): Bundle[] {
  const byKin = new Map<number | string, Bundle>();
  for (const page of group) {
    const kin = excuses.kinOf(page);
    const bundle: Bundle = byKin.get(kin) ?? { pages: [], excused: new Set() };
    byKin.set(kin, bundle);
    bundle.pages.push(page);
    bundle.excused.add(bundle);
  }
  for (const bundle of byKin.values()) {
    for (const url of bundle.pages.flatMap((page) => excuses.alternatesOf(page))) {
      const alternate = site.pageAt(url);
      const other = alternate && byKin.get(excuses.kinOf(alternate));
      if (other === undefined) continue;
      bundle.excused.add(other);
      other.excused.add(bundle);
    }
  }
  return [...byKin.values()];
}

function firstOthers(bundles: readonly Bundle[], { excused }: Bundle): string[] {
  const others: string[] = [];
  for (const bundle of bundles) {
    if (others.length === MAX_EXAMPLES) break;
    if (excused.has(bundle)) continue;
    others.push(...bundle.pages.slice(0, MAX_EXAMPLES - others.length).map(({ url }) => url));
  }
  return others;
}

/** The pages of a group that have no excuse for being like some other in it. */
export function* unexcusedIn(
  site: Site,
  group: readonly HtmlPage[],
  excuses: Excuses,
): Generator<Duplicate> {
  if (group.length === 1) return;
  const bundles = bundlesOf(site, group, excuses);
  for (const bundle of bundles) {
    const excusedPages = [...bundle.excused].reduce((sum, { pages }) => sum + pages.length, 0);
    if (excusedPages === group.length) continue;
    const groupSize = group.length - excusedPages + 1;
    const others = firstOthers(bundles, bundle);
    for (const page of bundle.pages) yield { page, groupSize, others };
  }
}

/** Content pages that share a text with a page outside their series and their hreflang alternates. */
export function* duplicatesOf(
  site: Site,
  textOf: (page: HtmlPage) => string,
): Generator<Duplicate & { text: string }> {
  const excuses: Excuses = {
    kinOf: (page) => site.series.idOf(page),
    alternatesOf: (page) => site.alternatesOf(page),
  };
  for (const group of repeatsAmong(
    site.contentPages,
    (page) => folded(textOf(page)).trim() || null,
  )) {
    for (const duplicate of unexcusedIn(site, group, excuses)) {
      yield { ...duplicate, text: textOf(duplicate.page) };
    }
  }
}
