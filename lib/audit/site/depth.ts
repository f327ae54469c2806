import { isLink } from './link-graph.js';
import { onwardFrom } from './onward.js';
import type { Site } from './site.js';

/** As a depth, no path was seen. As a previous URL, there is none. */
export const NO_PATH = -1;

/** Both by URL id. */
export interface ClickPaths {
  depths: Int32Array;
  previous: Int32Array;
}

/**
 * The fewest clicks to each URL: a breadth-first walk in which redirects and rewrites are free.
 * It begins at the first list of URLs, and then again at those of the next that were not reached.
 */
export function walkLinks(
  site: Site,
  rootLists: readonly (readonly string[])[],
  through: 'followed links' | 'all links',
): ClickPaths {
  const { urls, graph, pages } = site;
  const depths = new Int32Array(urls.size).fill(NO_PATH);
  const previous = new Int32Array(urls.size).fill(NO_PATH);
  let queue: number[] = [];

  const isNew = (id: number | undefined): id is number =>
    id !== undefined && depths[id] === NO_PATH;
  const mark = (id: number, from: number, depth: number) => {
    depths[id] = depth;
    previous[id] = from;
    if (id < pages.length) queue.push(id);
  };
  const onward = (id: number) => onwardFrom(site, id);
  const passOn = (first: number, depth: number) => {
    for (let from = first, id = onward(from); isNew(id); from = id, id = onward(from)) {
      mark(id, from, depth);
    }
  };
  const reach = (id: number | undefined, from: number, depth: number) => {
    if (!isNew(id)) return;
    mark(id, from, depth);
    passOn(id, depth);
  };

  const walkFrom = (candidates: (number | undefined)[]) => {
    queue = [];
    const roots = [...new Set(candidates)].filter(isNew);
    for (const root of roots) mark(root, NO_PATH, 0);
    for (const root of roots) passOn(root, 0);
    for (const page of queue) {
      const depth = (depths[page] ?? 0) + 1;
      const { nofollow = false, refresh } = pages[page] ?? {};
      const { first, end } = graph.edgesFrom(page);
      for (let edge = first; edge < end; edge++) {
        const target = graph.target(edge);
        if (depths[target] !== NO_PATH) continue;
        const traits = graph.traits(edge);
        if (isLink(traits) && (through === 'all links' || !(nofollow || traits.nofollow))) {
          reach(target, page, depth);
        }
      }
      if (refresh) reach(urls.find(refresh.url), page, depth);
    }
  };

  for (const roots of rootLists) walkFrom(roots.map((url) => urls.find(url)));
  return { depths, previous };
}

/** As the crawl went: from the start URLs, and then from the given pages that those did not reach. */
export function clickPaths(site: Site): ClickPaths {
  const given = site.pages.filter(({ isGiven }) => isGiven).map(({ url }) => url);
  const through = site.settings.followNofollow ? 'all links' : 'followed links';
  return walkLinks(site, [site.outline.startUrls, given], through);
}
