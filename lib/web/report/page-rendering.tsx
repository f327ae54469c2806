import { countOf, formatNumber } from '../../audit/format.js';
import type { PageRow, SourceRow } from '../../audit/rows.js';
import { Badge, Crawled } from '../../report/html/text.js';
import { Section } from '../ui/page.js';
import { Table, type Column } from '../ui/table.js';

const WHY_NOT: Record<NonNullable<PageRow['rendering']>, string | null> = {
  rendered: null,
  unsettled: 'The page was still busy when the wait ran out, so it may have changed further.',
  redirected: 'A script led the browser to another URL, so there is no rendered page to compare.',
  'timed-out': 'Rendering timed out, so the audit used the source.',
  crashed: 'The browser crashed on this page, so the audit used the source.',
  'too-large': 'The rendered page was too large, so the audit used the source.',
};

type Pair = [field: string, source: string | null, rendered: string | null];

function pairsOf(page: PageRow, source: SourceRow): Pair[] {
  const isNoindex = page.notIndexableBecause === 'noindex';
  const noindex = (is: boolean) => (is ? 'Yes' : 'No');
  return [
    ['Title', source.title, page.title],
    ['Description', source.metaDescription, page.metaDescription],
    ['H1', source.h1.join(' | ') || null, page.h1.join(' | ') || null],
    ['Canonical', source.canonical, page.canonical],
    ['Kept out by noindex', noindex(source.noindex), noindex(isNoindex)],
    ['Words', formatNumber(source.wordCount), formatNumber(page.wordCount ?? 0)],
  ];
}

const shown = (text: string | null) =>
  text === null ? <span class="muted">None</span> : <Crawled text={text} />;

const COLUMNS: Column<Pair>[] = [
  { title: 'Field', cell: ([field]) => <span class="subject">{field}</span> },
  {
    title: 'Compared',
    cell: ([, was, is]) => (was === is ? 'Same' : <Badge tone="warning">Differs</Badge>),
  },
  { title: 'In the source', kind: 'wide', cell: ([, source]) => shown(source) },
  { title: 'After rendering', kind: 'wide', cell: ([, , rendered]) => shown(rendered) },
];

export function SourceAgainstRendered({ page }: { page: PageRow }) {
  const { rendering, source } = page;
  const note =
    rendering === null
      ? 'This page was read without running its scripts. To compare, turn on JavaScript rendering in a new audit.'
      : WHY_NOT[rendering];
  const lead = source && `Before any script has run, it links to ${countOf(source.links, 'URL')}.`;
  return (
    <Section title="Source against rendered" lead={lead}>
      {note !== null && <p class="card padded muted">{note}</p>}
      {source !== null && (
        <Table
          label="Source against rendered"
          columns={COLUMNS}
          rows={pairsOf(page, source)}
          stacks
        />
      )}
    </Section>
  );
}
