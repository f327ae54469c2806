import { countOf, formatNumber, readableUrl } from '../../audit/format.js';
import { Crawled } from '../../report/html/text.js';
import { HEALTHS } from '../../results/page-health.js';
import type { Section as Part } from '../../results/structure.js';
import { originOf } from '../../scope/url.js';
import { Section } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { useParameter } from './filters.js';
import { HEALTH_LOOKS, HealthBar, HealthLegend, HealthPatterns } from './health.js';
import { useHref, useResult } from './run.js';
import { labelOf, StructurePicture, useSectionHref } from './structure-picture.js';

function Trail({ section }: { section: string }) {
  const href = useHref();
  const origin = originOf(section);
  const names = [origin, ...section.slice(origin.length).split('/').filter(Boolean)];
  return (
    <nav class="crumbs" aria-label="Sections above this one">
      <a href={href('structure')}>Whole site</a>
      {names.slice(0, -1).map((name, at) => (
        <a href={href('structure', { section: names.slice(0, at + 1).join('/') })}>
          <Crawled text={readableUrl(name)} />
        </a>
      ))}
      <Crawled text={readableUrl(names.at(-1) ?? '')} />
    </nav>
  );
}

function Parts({ section: { url, parts, rest } }: { section: Part }) {
  const [href, hrefOf] = [useHref(), useSectionHref()];
  const present = HEALTHS.filter((health) => parts.some((part) => part.health[health] > 0));
  const columns: Column<Part>[] = [
    {
      title: 'Part',
      kind: 'wide',
      cell: (part) => (
        <a class="url" href={hrefOf(part)}>
          <Crawled text={labelOf(part)} />
        </a>
      ),
    },
    { title: 'Pages', kind: 'number', cell: ({ pages }) => formatNumber(pages) },
    {
      title: 'Health',
      cell: ({ health }) => (
        <svg width="120" height="12" aria-hidden="true">
          <HealthBar counts={health} />
        </svg>
      ),
    },
    ...present.map((health): Column<Part> => ({
      title: HEALTH_LOOKS[health].label,
      kind: 'number',
      cell(part) {
        const count = formatNumber(part.health[health]);
        if (count === '0') return <span class="muted">–</span>;
        const isWhole = part.name === '' || part.onlyPage !== null;
        return isWhole ? count : <a href={href('pages', { section: part.url, health })}>{count}</a>;
      },
    })),
  ];
  return (
    <Table label="Parts of this section" columns={columns} rows={parts} stacks>
      {rest && (
        <div class="pager">
          <p>
            {countOf(rest.parts, 'smaller part')} with {countOf(rest.pages, 'page')} are left out.{' '}
            <a href={href('pages', { section: url })}>See all in Pages</a>
          </p>
        </div>
      )}
    </Table>
  );
}

export function StructureView() {
  const asked = useParameter('section');
  const data = useResult('structure', { section: asked });
  const href = useHref();
  return (
    <Section
      title="Structure"
      lead="Pages by URL path, each counted under its gravest finding. A box has the gravest colour that a tenth of its pages reach. Choose a part to look inside it."
      actions={
        asked && (
          <a class="button" href={href('pages', { section: asked })}>
            Show in Pages
          </a>
        )
      }
    >
      <HealthPatterns />
      <div class="stack close">
        {asked && <Trail section={asked} />}
        <Loaded data={data}>
          {(section) =>
            section.pages === 0 ? (
              <Empty title="No page was crawled here">
                <p>
                  See <a href={href('coverage')}>what this audit could not see</a>.
                </p>
              </Empty>
            ) : (
              <div class="stack">
                <div class="card padded stack">
                  <HealthLegend />
                  <StructurePicture section={section} />
                </div>
                <Parts section={section} />
              </div>
            )
          }
        </Loaded>
      </div>
    </Section>
  );
}
