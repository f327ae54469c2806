// A section, its parts and theirs as a tree from left to right.
import { clipMiddle, countOf, formatNumber, readableUrl } from '../../audit/format.js';
import { HEALTHS } from '../../results/page-health.js';
import type { Section } from '../../results/structure.js';
import { HEALTH_LOOKS, HealthBar, healthInWords, healthsIn } from './health.js';
import { useHref } from './run.js';

/** How many parts are drawn at each level. The rest are added up. */
const MOST_PARTS = [10, 3];
const [NODE_HEIGHT, GAP, BAR_HEIGHT] = [54, 8, 9];
const THICKEST_BRANCH = 30;
/** In percent of the picture's width. */
const [NODE_WIDTH, BRANCH_WIDTH] = [27, 9.5];

interface Node extends Pick<Section, 'pages' | 'health'> {
  label: string;
  href: string | null;
  parts: Node[];
}

interface Placed extends Node {
  level: number;
  y: number;
  parentY: number;
}

export function labelOf({ name, url, onlyPage }: Section): string {
  if (name.includes('//')) return name;
  if (name !== '') return readableUrl(`/${name}${onlyPage?.slice(url.length) ?? ''}`);
  if (url === '') return 'All hosts';
  const page = url.split('/').length === 3 ? 'Home page' : 'Its own page';
  return onlyPage === null ? `${page} and variants` : page;
}

/** A part leads to its own picture, unless it is one page or has nothing below it. */
export function useSectionHref() {
  const href = useHref();
  return ({ url, name, onlyPage }: Section) => {
    if (onlyPage !== null) return href('page', { url: onlyPage });
    return name === ''
      ? href('pages', { section: url, sort: 'depth' })
      : href('structure', { section: url });
  };
}

function nodeOf(section: Section, level: number, hrefOf: (section: Section) => string): Node {
  const { pages, health, rest } = section;
  const most = MOST_PARTS[level] ?? 0;
  // One part more takes no more room than the sum that would stand for it.
  const drawn = section.parts.length === most + 1 && rest === null ? most + 1 : most;
  const parts = section.parts.slice(0, drawn).map((part) => nodeOf(part, level + 1, hrefOf));
  const others = section.parts.length - parts.length + (rest?.parts ?? 0);
  if (others > 0) {
    const left: Node = {
      label: `${formatNumber(others)} more`,
      href: level === 0 ? null : hrefOf(section),
      pages,
      health: { ...health },
      parts: [],
    };
    for (const part of parts) {
      left.pages -= part.pages;
      for (const each of HEALTHS) left.health[each] -= part.health[each];
    }
    parts.push(left);
  }
  return {
    label: labelOf(section),
    href: level === 0 ? null : hrefOf(section),
    pages,
    health,
    parts,
  };
}

const rowsOf = ({ parts }: Node): number =>
  Math.max(
    1,
    parts.reduce((sum, part) => sum + rowsOf(part), 0),
  );

/** Each before its parts, which is the order in which Tab reaches them. */
function* placed(node: Node, level: number, firstRow: number, parentY: number): Generator<Placed> {
  const rowsDown = Math.min(level === 0 ? 3 : Infinity, (rowsOf(node) - 1) / 2);
  const y = (firstRow + rowsDown) * (NODE_HEIGHT + GAP);
  yield { ...node, level, y, parentY };
  let row = firstRow;
  for (const part of node.parts) {
    yield* placed(part, level + 1, row, y);
    row += rowsOf(part);
  }
}

const leftOf = (level: number) => level * (NODE_WIDTH + BRANCH_WIDTH);

function Branch({ node: { level, y, parentY, pages }, all }: { node: Placed; all: number }) {
  const [x, from, to] = [leftOf(level), parentY + NODE_HEIGHT / 2, y + NODE_HEIGHT / 2];
  const middle = x - BRANCH_WIDTH / 2;
  const path = `M${x - BRANCH_WIDTH} ${from}C${middle} ${from} ${middle} ${to} ${x} ${to}`;
  return (
    <path class="branch" d={path} stroke-width={Math.max(1.5, (THICKEST_BRANCH * pages) / all)} />
  );
}

function Box({ node: { label, href, pages, health, level, y } }: { node: Placed }) {
  const [worst = 'clean'] = healthsIn(health);
  const description = `${label}, ${countOf(pages, 'page')}: ${healthInWords(health)}`;
  const box = (
    <svg
      x={`${leftOf(level)}%`}
      y={y}
      width={`${NODE_WIDTH}%`}
      height={NODE_HEIGHT}
      class={HEALTH_LOOKS[worst].tone}
    >
      <rect class="box" width="100%" height="100%" rx="6" />
      <text class="name" x="10" y="18">
        {clipMiddle(label.replace(/^https:\/\//, ''), 28)}
      </text>
      <text x="10" y="36">
        {countOf(pages, 'page')}
        {healthsIn(health)
          .slice(0, 3)
          .map((each) => (
            <tspan class={HEALTH_LOOKS[each].tone} dx="8">
              {HEALTH_LOOKS[each].sign} {formatNumber(health[each])}
            </tspan>
          ))}
      </text>
      <svg y={NODE_HEIGHT - BAR_HEIGHT} height={BAR_HEIGHT}>
        <HealthBar counts={health} />
      </svg>
      <rect class="ring" width="100%" height="100%" rx="6" />
    </svg>
  );
  const Holder = href === null ? 'g' : 'a';
  return (
    <Holder {...(href === null ? { role: 'img' } : { href })}>
      <title>{description}</title>
      {box}
    </Holder>
  );
}

export function StructurePicture({ section }: { section: Section }) {
  const root = nodeOf(section, 0, useSectionHref());
  const nodes = [...placed(root, 0, 0, 0)];
  const height = rowsOf(root) * (NODE_HEIGHT + GAP) - GAP;
  return (
    <div class="scroller" role="group" aria-label="The site’s structure" tabIndex={0}>
      <svg class="structure" width="100%" height={height}>
        <svg viewBox={`0 0 100 ${height}`} preserveAspectRatio="none" aria-hidden="true">
          {nodes.slice(1).map((node) => (
            <Branch node={node} all={section.pages} />
          ))}
        </svg>
        {nodes.map((node) => (
          <Box node={node} />
        ))}
      </svg>
    </div>
  );
}
