import { jsxTemplate } from 'preact/jsx-runtime';
import { countOf, formatNumber } from '../../audit/format.js';
import { PAGE_SOURCES } from '../../facts/crawl.js';
import { codeInWords } from './evidence-wording.js';
import type { RenderedPage, ReportModel } from './model.js';
import { segmentTag } from './page-row.js';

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

/** Hidden until the script has made them work. */
function Controls({ model }: { model: ReportModel }) {
  const codes = new Set(model.pages.flatMap((page) => page.codes));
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
  const rows = (some: RenderedPage[]) => jsxTemplate(some.map(({ markup }) => markup));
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
