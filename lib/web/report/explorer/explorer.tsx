import { formatNumber } from '../../../audit/format.js';
import { Crawled, Url } from '../../../report/html/text.js';
import { HEALTHS } from '../../../results/page-health.js';
import type { ExploredPage } from '../../../service/calls/exploring.js';
import { navigate, useLocation, withQuery } from '../../router.js';
import { Button } from '../../ui/button.js';
import { Dialog, DialogButton } from '../../ui/dialog.js';
import { CheckField } from '../../ui/field.js';
import { Section } from '../../ui/page.js';
import type { Column } from '../../ui/table.js';
import {
  ChoiceFilter,
  filtered,
  SearchFilter,
  Toolbar,
  useParameter,
  type Options,
} from '../filters.js';
import { HEALTH_LOOKS } from '../health.js';
import { PagedTable, ROWS_A_PAGE, useRows } from '../listing.js';
import { useHref, useOutline, useRun } from '../run.js';
import { ConditionChips, ConditionDialog } from './conditions.js';
import { ExportButton } from './export.js';
import { URL_FIELD, usePageFields, type PageField } from './fields.js';

const USUAL_COLUMNS = [
  'status',
  'indexable',
  'findings',
  'depth',
  'inlinks',
  'pageRank',
  'wordCount',
];
/** These shape the table, and filter nothing. */
const OF_THE_TABLE = new Set(['columns', 'sort', 'cursor']);
const IN_THE_TOOLBAR = new Set([
  'text',
  'host',
  'answer',
  'indexable',
  'health',
  'code',
  'segment',
]);

const ANSWERS: Options = Object.entries({
  '2xx': '2xx success',
  '3xx': '3xx redirect',
  '4xx': '4xx client error',
  '5xx': '5xx server error',
  none: 'No response',
});

/** The address's parameters are the API's, but for `answer`, which is a class of statuses. */
function apiQueryOf(address: URLSearchParams): Record<string, string[]> {
  const query = new URLSearchParams(address);
  const answer = query.get('answer') ?? '';
  const least = Number(answer.replace('xx', '00'));
  const narrow = (name: string, pick: typeof Math.max, bound: number) =>
    query.set(name, String(pick(bound, Number(query.get(name) ?? bound))));
  if (answer === 'none') query.append('missing', 'status');
  if (least > 0) {
    narrow('statusMin', Math.max, least);
    narrow('statusMax', Math.min, least + 99);
  }
  for (const name of ['answer', 'columns', 'cursor']) query.delete(name);
  return Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
}

function useChosenFields(): PageField[] {
  const asked = useLocation().query.getAll('columns');
  const names = asked.length > 0 ? asked : USUAL_COLUMNS;
  return usePageFields().filter(({ name }) => names.includes(name));
}

function ColumnDialog({ onClose }: { onClose: () => void }) {
  const chosen = useChosenFields().map(({ name }) => name);
  const choose = (names: string[] | null) =>
    navigate(withQuery({ columns: names?.length === 0 ? 'url' : names }), { replace: true });
  return (
    <Dialog title="Columns" onClose={onClose}>
      <div class="stack">
        <div class="column-choices">
          {usePageFields().map(({ name, title }) => (
            <CheckField
              key={name}
              label={title}
              value={chosen.includes(name)}
              onChange={(isOn) =>
                choose(isOn ? [...chosen, name] : chosen.filter((each) => each !== name))
              }
            />
          ))}
        </div>
        <div class="actions end">
          <Button onClick={() => choose(null)}>The usual ones</Button>
          <Button kind="primary" onClick={onClose}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

function Filters() {
  const { findingsByCode, segments } = useRun().summary;
  const { checks, breakdown } = useOutline();
  const { query } = useLocation();
  const hosts: Options = breakdown.hosts.map(({ host, pages }) => [
    host,
    `${host} (${formatNumber(pages)})`,
  ]);
  return (
    <Toolbar>
      <SearchFilter name="text" label="Search" placeholder="URL or title" />
      <ChoiceFilter name="host" label="Subdomain" any="All" options={hosts} />
      <ChoiceFilter name="answer" label="Status" options={ANSWERS} />
      <ChoiceFilter
        name="indexable"
        label="Indexable"
        options={Object.entries({ true: 'Yes', false: 'No' })}
      />
      <ChoiceFilter
        name="health"
        label="Health"
        options={HEALTHS.map((each) => [each, HEALTH_LOOKS[each].label])}
      />
      <ChoiceFilter
        name="code"
        label="Finding"
        options={Object.keys(findingsByCode).map((code) => [code, checks.get(code)?.title ?? code])}
      />
      {(segments.length > 0 || query.has('segment')) && (
        <ChoiceFilter
          name="segment"
          label="Segment"
          options={segments.map(({ name }) => [name, name])}
        />
      )}
    </Toolbar>
  );
}

function columnOf(
  { name, title, kind, type, cell }: PageField,
  sort: string,
): Column<ExploredPage> {
  if (type === undefined) return { title, kind, cell };
  const sorted = sort === name ? 'ascending' : sort === `-${name}` ? 'descending' : undefined;
  const [first, second] = kind === 'number' ? [`-${name}`, name] : [name, `-${name}`];
  // A third click goes back to the order of the crawl.
  const next = sort === first ? second : sort === second ? null : first;
  return { title, kind, cell, sorted, onSort: () => navigate(filtered({ sort: next })) };
}

function UrlWithTitle({ url, title }: ExploredPage) {
  return (
    <>
      <Url url={url} short />
      {title !== null && (
        <span class="where">
          <Crawled text={title} />
        </span>
      )}
    </>
  );
}

export function Explorer() {
  const { query: address } = useLocation();
  const href = useHref();
  const [sort, text] = [useParameter('sort'), useParameter('text')];
  const chosen = useChosenFields();
  const has = (name: string) => chosen.some((field) => field.name === name);
  const query = { ...apiQueryOf(address), withFindings: has('findings') };
  const data = useRows('pages', { ...query, limit: ROWS_A_PAGE });
  const fields = [has('title') ? URL_FIELD : { ...URL_FIELD, cell: UrlWithTitle }, ...chosen];
  const filters = [...address].filter(([name]) => !OF_THE_TABLE.has(name));
  const unfiltered = href('pages', { columns: address.getAll('columns'), sort });
  const whatNext = (
    <>
      {filters.length > 0 && (
        <>
          <a href={unfiltered}>Clear the filters</a>, or see{' '}
        </>
      )}
      {filters.length === 0 && 'See '}
      {text.includes('/') ? (
        <a href={href('page', { url: text })}>what became of that URL</a>
      ) : (
        <a href={href('coverage')}>what this audit could not see</a>
      )}
      .
    </>
  );
  const actions = (
    <>
      <DialogButton dialog={(close) => <ConditionDialog onClose={close} />}>
        Add a condition
      </DialogButton>
      <DialogButton dialog={(close) => <ColumnDialog onClose={close} />}>Columns</DialogButton>
      <ExportButton query={query} fields={fields} />
    </>
  );
  return (
    <Section
      title="Pages"
      lead={has('pageRank') && 'PageRank is from internal links alone; the average page has 1×.'}
      actions={actions}
    >
      <Filters />
      {filters.length > 0 && (
        <div class="actions chips">
          <ConditionChips conditions={filters.filter(([name]) => !IN_THE_TOOLBAR.has(name))} />
          <a class="no-print" href={unfiltered}>
            Clear all filters
          </a>
        </div>
      )}
      <PagedTable
        label="Pages"
        scrolls
        data={data}
        columns={fields.map((field) => columnOf(field, sort))}
        noun={['page']}
        empty={['No page matches', whatNext]}
      />
    </Section>
  );
}
