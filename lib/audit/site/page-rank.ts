import { isLink } from './link-graph.js';
import { oncePerSite } from './once-per-site.js';
import { landings, NO_PAGE } from './onward.js';
import type { Site } from './site.js';

const DAMPING = 0.85;
/** For the sum of all changes in a round. Each round cuts that sum by the damping at least. */
const TOLERANCE = 1e-9;

/** The pages that page `id` links to are `targets[starts[id]]` up to `starts[id + 1]`. */
interface Votes {
  starts: Uint32Array;
  targets: Int32Array;
}

function votesOf(site: Site, ends: Int32Array): Votes {
  const { pages, graph } = site;
  const starts = new Uint32Array(pages.length + 1);
  const targets = new Int32Array(graph.edgeCount + pages.length);
  let count = 0;
  const lastVoter = new Int32Array(pages.length).fill(NO_PAGE);
  for (const { id, nofollow, refresh } of pages) {
    const voteFor = (urlId: number | undefined) => {
      const target = ends[urlId ?? NO_PAGE] ?? NO_PAGE;
      if (target === NO_PAGE || target === id || lastVoter[target] === id) return;
      lastVoter[target] = id;
      targets[count++] = target;
    };
    const { first, end } = graph.edgesFrom(id);
    for (let edge = first; edge < end && !nofollow; edge++) {
      const traits = graph.traits(edge);
      if (isLink(traits) && !traits.nofollow) voteFor(graph.target(edge));
    }
    if (refresh !== null) voteFor(site.urls.find(refresh.url));
    starts[id + 1] = count;
  }
  return { starts, targets };
}

/** Power iteration, always in crawl order, so that the sums round alike in every run. */
function iterate(nodes: Uint32Array, { starts, targets }: Votes): Float64Array {
  let ranks = new Float64Array(starts.length - 1);
  let next = new Float64Array(ranks.length);
  for (const id of nodes) ranks[id] = 1 / nodes.length;
  for (let change = Infinity; change > TOLERANCE; [ranks, next] = [next, ranks]) {
    next.fill(0);
    let passedOn = 0;
    for (let at = 0; at < nodes.length; at++) {
      const id = nodes[at] ?? 0;
      const first = starts[id] ?? 0;
      const end = starts[id + 1] ?? 0;
      if (first === end) continue;
      const given = DAMPING * (ranks[id] ?? 0);
      const share = given / (end - first);
      passedOn += given;
      for (let vote = first; vote < end; vote++) {
        const target = targets[vote] ?? 0;
        next[target] = (next[target] ?? 0) + share;
      }
    }
    const evenShare = (1 - passedOn) / nodes.length;
    change = 0;
    for (const id of nodes) {
      const rank = (next[id] ?? 0) + evenShare;
      next[id] = rank;
      change += Math.abs(rank - (ranks[id] ?? 0));
    }
  }
  return ranks;
}

/**
 * Internal PageRank by page id, adding up to 1. A page votes once for each other page that its
 * followed links end on. A redirect passes all on and has 0 itself.
 */
export const pageRanks = oncePerSite((site): Float64Array => {
  const ends = landings(site);
  const nodes = Uint32Array.from(site.pages.keys()).filter((id) => ends[id] === id);
  return iterate(nodes, votesOf(site, ends));
});
