import { countOf, formatBytes, formatNumber, inWords } from '../../audit/format.js';
import type { ResourceRow } from '../../audit/rows.js';
import { codeInWords } from '../../report/html/evidence-wording.js';
import { KIND_NOUNS } from '../../report/html/gap-wording.js';
import { Badge, Status, Url } from '../../report/html/text.js';
import { Section } from '../ui/page.js';
import type { Column } from '../ui/table.js';
import { ChoiceFilter, SearchFilter, Toolbar, useParameter } from './filters.js';
import { PagedTable, useRows } from './listing.js';
import { useRun } from './run.js';

const KINDS = ['image', 'script', 'stylesheet', 'external'] as const;

const ANSWERS = new Map<string, { text: string; query: object }>([
  ['broken', { text: '400 or above', query: { statusMin: 400 } }],
  ['failed', { text: 'No usable answer', query: { present: 'error' } }],
  ['redirects', { text: 'Redirects', query: { present: 'finalUrl' } }],
  ['unchecked', { text: 'Not checked', query: { present: 'unchecked' } }],
]);

const ORDERS = Object.entries({ '-usedBy': 'The most used', '-bytes': 'The largest' });

const COLUMNS: Column<ResourceRow>[] = [
  {
    title: 'URL',
    kind: 'wide',
    cell: ({ url, finalUrl }) => (
      <>
        <Url url={url} short />
        {finalUrl !== null && (
          <span class="where">
            Redirects to <Url url={finalUrl} short />
          </span>
        )}
      </>
    ),
  },
  { title: 'Kind', cell: ({ kind }) => inWords(KIND_NOUNS[kind]) },
  {
    title: 'Status',
    cell({ status, error, unchecked }) {
      if (unchecked !== null) return <Badge tone="plain">Not checked</Badge>;
      return error === null ? <Status status={status} /> : codeInWords(error);
    },
  },
  {
    title: 'Size',
    kind: 'number',
    cell: ({ bytes }) => (bytes === null ? '–' : formatBytes(bytes)),
  },
  { title: 'Pages', kind: 'number', cell: ({ usedBy }) => formatNumber(usedBy) },
  { title: 'First found on', kind: 'wide', cell: ({ foundOn }) => <Url url={foundOn} short /> },
];

export function ResourcesView() {
  const { resources, externalLinks } = useRun().summary.coverage;
  const data = useRows('resources', {
    urlContains: useParameter('text'),
    kind: useParameter('kind'),
    sort: useParameter('sort'),
    ...ANSWERS.get(useParameter('answer'))?.query,
  });
  return (
    <Section
      title="Resources and external links"
      lead={`This audit checked ${countOf(resources.checked, 'resource')} and ${countOf(externalLinks.checked, 'external link')}.`}
    >
      <Toolbar>
        <SearchFilter name="text" label="URL contains" />
        <ChoiceFilter
          name="kind"
          label="Kind"
          options={KINDS.map((kind) => [kind, inWords(KIND_NOUNS[kind])])}
        />
        <ChoiceFilter
          name="answer"
          label="Status"
          options={[...ANSWERS].map(([name, { text }]) => [name, text])}
        />
        <ChoiceFilter name="sort" label="First" any="The first found" options={ORDERS} />
      </Toolbar>
      <PagedTable
        label="Resources"
        data={data}
        columns={COLUMNS}
        noun={['URL']}
        empty={[
          'No resources or external links here',
          'Change or clear the filters, if any are set.',
        ]}
      />
    </Section>
  );
}
