import { jsxTemplate } from 'preact/jsx-runtime';
import { SEVERITIES } from '../../audit/rows.js';
import { PAGE_SOURCES } from '../../facts/crawl.js';
import { codeInWords } from './evidence-wording.js';
import { clipMiddle, countOf, formatBytes, formatMs, formatNumber } from '../../audit/format.js';
import type { ReportModel, ShownPage } from './model.js';
import { Badge, Crawled, SegmentName, Status, Url } from './text.js';

export const ROWS_PER_SCREEN = 50;

const COLUMNS = [
  'Page',
  'Status',
  'Indexable',
  'Findings',
  'Depth',
  'Inlinks',
  'PageRank',
  'Size',
  'Time',
];
const FIRST_NUMBER_COLUMN = 4;

/** A row is shown when it has the tag that each filter asks for. */
const FILTERS = {
  Status: { '2xx': '2xx', '3xx': '3xx', '4xx': '4xx', '5xx': '5xx', none: 'No response' },
  Indexable: { indexable: 'Yes', excluded: 'No' },
  Findings: {
    error: 'Errors',
    warning: 'Warnings',
    notice: 'Notices',
    clean: 'None',
    unaudited: 'Not audited',
  },
};

/** By place, as a name can hold spaces. */
const segmentTag = (place: number | null) => `segment-${place ?? 'none'}`;

function tagsOf({
  status,
  indexable,
  audited,
  findings,
  sources,
  segmentPlace,
}: ShownPage): string {
  const severities = SEVERITIES.filter((severity) => findings[severity] > 0);
  return [
    status === null ? 'none' : `${Math.floor(status / 100)}xx`,
    indexable ? 'indexable' : 'excluded',
    ...(severities.length > 0 ? severities : audited ? ['clean'] : []),
    ...(audited ? [] : ['unaudited']),
    ...findings.codes,
    ...sources,
    segmentTag(segmentPlace),
  ].join(' ');
}

function NumberCell(props: {
  value: number | null;
  format: (value: number) => string;
  title?: string;
}) {
  const { value, format, title } = props;
  return (
    <td data-sort={value ?? ''} title={title}>
      {value === null ? '–' : format(value)}
    </td>
  );
}

/** Said only where one of them is known not to answer 200. */
function Annotations({ page: { canonical, canonicalStatus, hreflang } }: { page: ShownPage }) {
  const isAmiss = (status: number | null) => status !== null && status !== 200;
  const amiss = hreflang.filter(({ status }) => isAmiss(status));
  const [first] = amiss;
  return (
    <>
      {canonical !== null && isAmiss(canonicalStatus) && (
        <p>
          Canonical <Url url={canonical} short /> answers {canonicalStatus}
        </p>
      )}
      {first !== undefined && (
        <p>
          Alternate for <Crawled text={first.hreflang} /> <Url url={first.url} short /> answers{' '}
          {first.status}
          {amiss.length > 1 && `, and ${formatNumber(amiss.length - 1)} more not 200`}
        </p>
      )}
    </>
  );
}

export function PageTableRow({ page }: { page: ShownPage }) {
  if (page.markup !== undefined) return jsxTemplate([page.markup]);
  const { findings } = page;
  const severities = SEVERITIES.filter((severity) => findings[severity] > 0);
  return (
    <tr data-tags={tagsOf(page)}>
      <td>
        <Url url={page.url} short /> {page.segment !== null && <SegmentName name={page.segment} />}
        {page.title !== null && (
          <p>
            <Crawled text={page.title} />
          </p>
        )}
        {page.redirectTo !== null && (
          <p>
            Redirects to <Url url={page.redirectTo} short />
          </p>
        )}
        {page.error !== null && <p>{codeInWords(page.error)}</p>}
        <Annotations page={page} />
        {page.carriedOver && <p>Carried over, not re-checked</p>}
      </td>
      <td data-sort={page.status ?? ''}>
        <Status status={page.status} />
      </td>
      <td>
        {page.indexable ? 'Yes' : 'No'}
        {page.notIndexableBecause !== null && <p>{codeInWords(page.notIndexableBecause)}</p>}
      </td>
      <td
        data-sort={findings.error * 1e6 + findings.warning * 1e3 + findings.notice}
        title={page.checkTitles.join('\n') || undefined}
      >
        {severities.length === 0 && (page.audited ? '–' : 'Not audited')}
        {severities.map((severity) => (
          <Badge tone={severity}>{countOf(findings[severity], severity)}</Badge>
        ))}
        {page.notAuditedBecause !== null && <p>{codeInWords(page.notAuditedBecause)}</p>}
      </td>
      <NumberCell
        value={page.depth}
        format={formatNumber}
        title={
          page.reachedFrom === null
            ? undefined
            : `Reached from ${clipMiddle(page.reachedFrom, 160)}`
        }
      />
      <NumberCell value={page.inlinks} format={formatNumber} />
      <NumberCell
        value={page.relativeRank === null ? null : Number(page.relativeRank.toFixed(2))}
        format={(rank) => `${rank.toFixed(2)}×`}
      />
      <NumberCell value={page.bytes} format={formatBytes} />
      <NumberCell value={page.responseMs} format={formatMs} />
    </tr>
  );
}

/** Hidden until the script has made them work. */
function Controls({ model }: { model: ReportModel }) {
  const codes = new Set(model.pages.flatMap(({ findings }) => findings.codes));
  const checks = model.findings
    .filter(({ check }) => codes.has(check.code))
    .map(({ check }) => [check.code, check.title] as const);
  const segments = model.summary.segments.map(
    ({ name }, place) => [segmentTag(place), name] as const,
  );
  const sources = PAGE_SOURCES.filter((source) =>
    model.pages.some((page) => page.sources.includes(source)),
  );
  const filters = {
    ...FILTERS,
    Findings: { ...FILTERS.Findings, ...Object.fromEntries(checks) },
    ...(sources.length > 1 && {
      Source: Object.fromEntries(sources.map((source) => [source, codeInWords(source)])),
    }),
    ...(segments.length > 0 && {
      Segment: { ...Object.fromEntries(segments), [segmentTag(null)]: 'In no segment' },
    }),
  };
  return (
    <div class="controls" role="search" data-needs-script hidden>
      <label class="search">
        Search
        <input type="search" placeholder="URL or title" autocomplete="off" />
      </label>
      {Object.entries<Record<string, string>>(filters).map(([label, options]) => (
        <label>
          {label}
          <select name={label.toLowerCase()} autocomplete="off">
            <option value="">Any</option>
            {Object.entries(options).map(([tag, text]) => (
              <option value={tag}>{text}</option>
            ))}
          </select>
        </label>
      ))}
    </div>
  );
}

export function PageTable({ model }: { model: ReportModel }) {
  const { pages, summary } = model;
  const rows = (shown: ShownPage[]) => shown.map((page) => <PageTableRow page={page} />);
  return (
    <section id="pages">
      <h2 id="pages-title">Pages</h2>
      {pages.some(({ pageRank }) => pageRank !== null) && (
        <p class="lead">PageRank is from internal links alone; the average page has 1×.</p>
      )}
      {pages.length < summary.pagesCrawled && (
        <p class="lead">
          This table and its search hold the first {formatNumber(pages.length)} of{' '}
          {countOf(summary.pagesCrawled, 'page')}, in crawl order. All of them are in{' '}
          <code>pages.csv</code>.
        </p>
      )}
      <div class="card">
        <Controls model={model} />
        <div class="scroller" role="region" aria-labelledby="pages-title" tabIndex={0}>
          <table>
            <thead>
              <tr>
                {COLUMNS.map((column, index) => (
                  <th scope="col" class={index >= FIRST_NUMBER_COLUMN ? 'number' : undefined}>
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>{rows(pages.slice(0, ROWS_PER_SCREEN))}</tbody>
            <tbody class="later-rows">{rows(pages.slice(ROWS_PER_SCREEN))}</tbody>
          </table>
        </div>
        <div class="pager" data-needs-script hidden>
          <p role="status" />
          <button type="button" data-step="-1">
            Previous
          </button>
          <button type="button" data-step="1">
            Next
          </button>
        </div>
      </div>
    </section>
  );
}
