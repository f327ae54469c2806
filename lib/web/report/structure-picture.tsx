// A section, its parts and theirs as a tree from left to right.
import { clipMiddle, countOf, formatNumber, readableUrl } from '../../audit/format.js';
import { HEALTHS } from '../../results/page-health.js';
import type { Section } from '../../results/structure.js';
import { useEventValue } from '../use-event-value.js';
import { HEALTH_LOOKS, HealthBar, healthInWords, healthsIn } from './health.js';
import { useHref } from './run.js';

interface Layout {
  /** How many parts are drawn at each level. The rest are added up. */
  parts: number[];
  /** In percent of the picture's width. */
  nodeWidth: number;
  branchWidth: number;
  /** How many counts, and how many characters of its name, a box has room for. */
  counts: number;
  characters: number;
}

const WIDE: Layout = { parts: [10, 3], nodeWidth: 28, branchWidth: 8, counts: 3, characters: 28 };
const NARROW: Layout = { parts: [10], nodeWidth: 45, branchWidth: 10, counts: 1, characters: 17 };
const WIDE_FROM = 900;
/** A box takes the colour that this share of its pages have, or a graver one. */
const TELLING_SHARE = 0.1;
const [NODE_HEIGHT, GAP, BAR_HEIGHT] = [54, 8, 9];
const THICKEST_BRANCH = 30;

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

function nodeOf(
  section: Section,
  level: number,
  layout: Layout,
  hrefOf: (section: Section) => string,
): Node {
  const { pages, health, rest } = section;
  const most = layout.parts[level];
  const node = {
    label: labelOf(section),
    href: level === 0 ? null : hrefOf(section),
    pages,
    health,
  };
  if (most === undefined || section.parts.every(({ name }) => name === ''))
    return { ...node, parts: [] };
  // One part more takes no more room than the sum that would stand for it.
  const drawn = section.parts.length === most + 1 && rest === null ? most + 1 : most;
  const parts = section.parts
    .slice(0, drawn)
    .map((part) => nodeOf(part, level + 1, layout, hrefOf));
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
  return { ...node, parts };
}

const rowsOf = ({ parts }: Node): number =>
  Math.max(
    1,
    parts.reduce((sum, part) => sum + rowsOf(part), 0),
  );

/** Each before its parts, which is the order in which Tab reaches them. */
function* placed(node: Node, level: number, firstRow: number, parentY: number): Generator<Placed> {
  const rowsDown = Math.min(level === 0 ? 1.5 : Infinity, (rowsOf(node) - 1) / 2);
  const y = (firstRow + rowsDown) * (NODE_HEIGHT + GAP);
  yield { ...node, level, y, parentY };
  let row = firstRow;
  for (const part of node.parts) {
    yield* placed(part, level + 1, row, y);
    row += rowsOf(part);
  }
}

const leftOf = (level: number, { nodeWidth, branchWidth }: Layout) =>
  level * (nodeWidth + branchWidth);

function toneOf({ pages, health }: Node) {
  let counted = 0;
  const telling = HEALTHS.find((each) => (counted += health[each]) >= TELLING_SHARE * pages);
  return HEALTH_LOOKS[telling ?? 'clean'].tone;
}

function Branch({ node, layout, all }: { node: Placed; layout: Layout; all: number }) {
  const { level, y, parentY, pages } = node;
  const [x, from, to] = [leftOf(level, layout), parentY + NODE_HEIGHT / 2, y + NODE_HEIGHT / 2];
  const middle = x - layout.branchWidth / 2;
  const path = `M${x - layout.branchWidth} ${from}C${middle} ${from} ${middle} ${to} ${x} ${to}`;
  return (
    <path class="branch" d={path} stroke-width={Math.max(1.5, (THICKEST_BRANCH * pages) / all)} />
  );
}

function Box({ node, layout }: { node: Placed; layout: Layout }) {
  const { label, href, pages, health, level, y } = node;
  const description = `${label}, ${countOf(pages, 'page')}: ${healthInWords(health)}`;
  const box = (
    <svg
      x={`${leftOf(level, layout)}%`}
      y={y}
      width={`${layout.nodeWidth}%`}
      height={NODE_HEIGHT}
      class={toneOf(node)}
    >
      <rect class="box" width="100%" height="100%" rx="6" />
      <text class="name" x="10" y="18">
        {clipMiddle(label.replace(/^https:\/\//, ''), layout.characters)}
      </text>
      <text x="10" y="36">
        {countOf(pages, 'page')}
        {healthsIn(health)
          .slice(0, layout.counts)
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
  const layout = useEventValue('resize', () => (innerWidth < WIDE_FROM ? NARROW : WIDE));
  const root = nodeOf(section, 0, layout, useSectionHref());
  const nodes = [...placed(root, 0, 0, 0)];
  const height = rowsOf(root) * (NODE_HEIGHT + GAP) - GAP;
  return (
    <div class="scroller" role="group" aria-label="The site’s structure" tabIndex={0}>
      <svg class="structure" width="100%" height={height}>
        <svg viewBox={`0 0 100 ${height}`} preserveAspectRatio="none" aria-hidden="true">
          {nodes.slice(1).map((node) => (
            <Branch node={node} layout={layout} all={section.pages} />
          ))}
        </svg>
        {nodes.map((node) => (
          <Box node={node} layout={layout} />
        ))}
      </svg>
    </div>
  );
}
