import { formatNumber, inWords } from '../../audit/format.js';
import type { MigrationRow, MigrationVerdict } from '../../audit/migration-row.js';
import { migrationInBrief, VERDICT_WORDING } from '../../report/change-wording.js';
import { Chain } from '../../report/html/evidence.js';
import { Badge, Url } from '../../report/html/text.js';
import type { Redirect } from '../../results/redirects.js';
import { Section } from '../ui/page.js';
import { Empty } from '../ui/states.js';
import type { Column } from '../ui/table.js';
import { FileButton } from './downloads.js';
import { ChoiceFilter, SearchFilter, Toolbar, useParameter } from './filters.js';
import { NO_MATCH, PagedTable, useRows } from './listing.js';
import { useHref, useOutline, useRun } from './run.js';

const KINDS = Object.entries({
  permanent: 'Permanent (301, 308)',
  temporary: 'Temporary (302, 303, 307)',
  chain: 'To another redirect',
  broken: 'Straight to an error',
});

function Outcome({ redirect: { hops, loops } }: { redirect: Redirect }) {
  const status = hops.at(-1)?.status ?? null;
  if (loops) return <Badge tone="error">Loop</Badge>;
  if (status === null || (status >= 300 && status < 400))
    return <Badge tone="plain">End not seen</Badge>;
  if (status >= 400) return <Badge tone="error">Ends in an error</Badge>;
  if (hops.length > 2) return <Badge tone="warning">Chain of {hops.length - 1}</Badge>;
  return <Badge tone="good">Direct</Badge>;
}

const COLUMNS: Column<Redirect>[] = [
  { title: 'Redirect', kind: 'wide', cell: ({ hops }) => <Chain hops={hops} /> },
  { title: 'Outcome', cell: (redirect) => <Outcome redirect={redirect} /> },
  { title: 'In a sitemap', cell: ({ inSitemap }) => (inSitemap ? 'Yes' : 'No') },
  {
    title: 'Inlinks',
    kind: 'number',
    cell: ({ inlinks }) => (inlinks === null ? '–' : formatNumber(inlinks)),
  },
];

export function RedirectsView() {
  const data = useRows('redirects', { text: useParameter('text'), kind: useParameter('kind') });
  const href = useHref();
  if (useOutline().breakdown.redirects === 0) {
    return (
      <Empty title="No page redirects">
        <p>
          Files and external links that do are under <a href={href('resources')}>Resources</a>.
        </p>
      </Empty>
    );
  }
  return (
    <Section
      title="Redirects"
      lead="Each page URL that redirects, followed to its end. Point links and sitemaps at that end."
    >
      <Toolbar>
        <SearchFilter name="text" label="URL contains" />
        <ChoiceFilter name="kind" label="Kind" options={KINDS} />
      </Toolbar>
      <PagedTable
        label="Redirects"
        data={data}
        columns={COLUMNS}
        noun={['redirect']}
        empty={NO_MATCH}
      />
    </Section>
  );
}

const VERDICT_TONES = {
  lost: 'error',
  'wrong-target': 'error',
  'not-permanent': 'warning',
  unknown: 'plain',
  moved: 'good',
  unmoved: 'good',
  removed: 'good',
} as const satisfies Record<MigrationVerdict, string>;

const MIGRATION_COLUMNS: Column<MigrationRow>[] = [
  {
    title: 'Old URL',
    kind: 'wide',
    cell: ({ url, hops }) => (hops.length > 0 ? <Chain hops={hops} /> : <Url url={url} />),
  },
  {
    title: 'Verdict',
    cell: ({ verdict, reason }) => (
      <>
        <Badge tone={VERDICT_TONES[verdict]}>{inWords(VERDICT_WORDING[verdict])}</Badge>
        {reason !== null && <span class="where">{inWords(reason)}</span>}
      </>
    ),
  },
  {
    title: 'Meant for',
    kind: 'wide',
    cell: ({ intendedUrl }) => (intendedUrl === null ? '–' : <Url url={intendedUrl} />),
  },
];

export function MigrationView() {
  const { migration } = useRun().summary;
  const data = useRows('migration', {
    urlContains: useParameter('text'),
    verdict: useParameter('verdict'),
  });
  if (migration === undefined) {
    return (
      <Empty title="This audit is no migration check">
        <p>One that is given the old URLs of a site says here what became of each.</p>
      </Empty>
    );
  }
  const verdicts = Object.entries(VERDICT_WORDING).map(
    ([verdict, text]) => [verdict, inWords(text)] as const,
  );
  return (
    <Section
      title="Migration"
      lead={`${migrationInBrief(migration)}.`}
      actions={<FileButton name="migration.csv" />}
    >
      <Toolbar>
        <SearchFilter name="text" label="URL contains" />
        <ChoiceFilter name="verdict" label="Verdict" options={verdicts} />
      </Toolbar>
      <PagedTable
        label="Old URLs"
        data={data}
        columns={MIGRATION_COLUMNS}
        noun={['old URL']}
        empty={NO_MATCH}
      />
    </Section>
  );
}
