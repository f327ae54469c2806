import { jsxAttr, jsxTemplate } from 'preact/jsx-runtime';
import { SEVERITIES } from '../../audit/rows.js';
import { PAGE_SOURCES } from '../../facts/crawl.js';
import { codeInWords } from './evidence-wording.js';
import { clipMiddle, countOf, formatBytes, formatMs, formatNumber } from '../../audit/format.js';
import type { PageFields, RenderedPage, ReportModel, ShownPage } from './model.js';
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

function tagsOf(
  { page, findings, segmentPlace }: ShownPage,
  severities: readonly string[],
): string {
  const { status, indexable, audited, sources } = page;
  const tags = [
    status === null ? 'none' : `${Math.floor(status / 100)}xx`,
    indexable ? 'indexable' : 'excluded',
  ];
  if (severities.length > 0) tags.push(...severities);
  else if (audited) tags.push('clean');
  if (!audited) tags.push('unaudited');
  tags.push(...findings.codes, ...sources, segmentTag(segmentPlace));
  return tags.join(' ');
}

/** As markup, since these cells are half of a long table's nodes. `jsxAttr` escapes the title. */
function numberCell(
  value: number | null,
  format: (value: number) => string,
  title?: string,
): string {
  const attribute = title === undefined ? '' : ` ${jsxAttr('title', title) ?? ''}`;
  if (value === null) return `<td data-sort${attribute}>–</td>`;
  return `<td data-sort="${value}"${attribute}>${format(value).replace('<', '&lt;')}</td>`;
}

const formatRank = (rank: number) => `${rank.toFixed(2)}×`;

function numberCells({ page, relativeRank }: ShownPage): string {
  const { depth, reachedFrom, inlinks, bytes, responseMs } = page;
  const path = reachedFrom === null ? undefined : `Reached from ${clipMiddle(reachedFrom, 160)}`;
  return (
    numberCell(depth, formatNumber, path) +
    numberCell(inlinks, formatNumber) +
    numberCell(relativeRank === null ? null : Number(relativeRank.toFixed(2)), formatRank) +
    numberCell(bytes, formatBytes) +
    numberCell(responseMs, formatMs)
  );
}

/** Said only where one of them is known not to answer 200. */
function annotationsOf({ canonical, canonicalStatus, hreflang }: PageFields) {
  const isAmiss = (status: number | null) => status !== null && status !== 200;
  const amiss = hreflang.filter(({ status }) => isAmiss(status));
  const [first] = amiss;
  if (first === undefined && !isAmiss(canonicalStatus)) return null;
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

export function PageTableRow({ shown }: { shown: ShownPage }) {
  const { page, findings } = shown;
  const severities = SEVERITIES.filter((severity) => findings[severity] > 0);
  return (
    <tr data-tags={tagsOf(shown, severities)}>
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
        {annotationsOf(page)}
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
        title={shown.checkTitles.join('\n') || undefined}
      >
        {severities.length === 0 && (page.audited ? '–' : 'Not audited')}
        {severities.map((severity) => (
          <Badge tone={severity}>{countOf(findings[severity], severity)}</Badge>
        ))}
        {page.notAuditedBecause !== null && <p>{codeInWords(page.notAuditedBecause)}</p>}
      </td>
      {jsxTemplate([numberCells(shown)])}
    </tr>
  );
}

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
