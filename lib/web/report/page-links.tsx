import { inWords } from '../../audit/format.js';
import type { LinkRow } from '../../audit/rows.js';
import { Badge, Crawled, Status, Url } from '../../report/html/text.js';
import { Section } from '../ui/page.js';
import type { Column } from '../ui/table.js';
import { PagedTable, useRows } from './listing.js';

const LINKS_A_PAGE = 20;

const OF_THE_LINK: Column<LinkRow>[] = [
  {
    title: 'Link text',
    kind: 'wide',
    cell: ({ text, rel }) => (
      <>
        {text === '' ? <span class="muted">No text</span> : <Crawled text={text} />}{' '}
        {rel !== '' && (
          <Badge tone="plain">
            <Crawled text={rel} />
          </Badge>
        )}
      </>
    ),
  },
  { title: 'Region', cell: ({ region }) => inWords(region) },
];

const INLINKS: Column<LinkRow>[] = [
  { title: 'From', kind: 'wide', cell: ({ source }) => <Url url={source} short /> },
  ...OF_THE_LINK,
];

const OUTLINKS: Column<LinkRow>[] = [
  { title: 'To', kind: 'wide', cell: ({ target }) => <Url url={target} short /> },
  ...OF_THE_LINK,
  {
    title: 'Status',
    cell: ({ status }) =>
      status === null ? <span class="muted">Unknown</span> : <Status status={status} />,
  },
];

export function Inlinks({ url }: { url: string }) {
  const data = useRows('links', { target: url, limit: LINKS_A_PAGE }, 'inlinks');
  const none = [
    'No link to it is listed',
    'If it is a page to be found, link to it from a related one.',
  ] as const;
  return (
    <Section title="Inlinks">
      <PagedTable
        label="Inlinks"
        data={data}
        columns={INLINKS}
        cursorName="inlinks"
        noun={['link']}
        empty={none}
      />
    </Section>
  );
}

export function Outlinks({ url }: { url: string }) {
  const data = useRows('links', { source: url, limit: LINKS_A_PAGE }, 'outlinks');
  const none = [
    'No link from it is listed',
    'A page without links is a dead end for readers and crawlers.',
  ] as const;
  return (
    <Section title="Outlinks">
      <PagedTable
        label="Outlinks"
        data={data}
        columns={OUTLINKS}
        cursorName="outlinks"
        noun={['link']}
        empty={none}
      />
    </Section>
  );
}
