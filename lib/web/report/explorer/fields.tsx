// What can be shown of a page: in the explorer's columns, its export and a page's own view.
import type { ComponentChildren } from 'preact';
import { countOf, formatBytes, formatMs, formatNumber } from '../../../audit/format.js';
import { SEVERITIES } from '../../../audit/rows.js';
import type { Cell } from '../../../report/csv.js';
import { cellOf } from '../../../report/extraction-columns.js';
import { codeInWords } from '../../../report/html/evidence-wording.js';
import { Badge, Crawled, Status, Url } from '../../../report/html/text.js';
import type { Summary } from '../../../results/summary.js';
import type { ExploredPage as Page } from '../../../service/calls/exploring.js';
import { useOutline, useRun } from '../run.js';

export interface PageField {
  name: string;
  title: string;
  kind?: 'number' | 'wide';
  /** With a type, the API can order by it. Text and numbers take conditions too. */
  type?: 'text' | 'number' | 'ordered';
  value: (page: Page) => Cell;
  cell: (page: Page) => ComponentChildren;
}

type Named<Value> = {
  [Name in keyof Page]-?: Page[Name] extends Value | null ? Name : never;
}[keyof Page];

const NONE = <span class="muted">–</span>;

function worded(name: string, title: string, value: PageField['value']): PageField {
  const cell = (page: Page) =>
    (value(page) ?? '') === '' ? NONE : <Crawled text={String(value(page))} />;
  return { name, title, kind: 'wide', value, cell };
}

function text(name: Named<string>, title: string, kind?: 'wide'): PageField {
  return { ...worded(name, title, (page) => page[name]), kind, type: 'text' };
}

function link(name: Named<string>, title: string): PageField {
  const cell = ({ [name]: url }: Page) => (url === null ? NONE : <Url url={url} short />);
  return { ...text(name, title, 'wide'), cell };
}

function number(name: Named<number>, title: string, format = formatNumber): PageField {
  const cell = ({ [name]: value }: Page) => (value === null ? NONE : format(value));
  return { name, title, kind: 'number', type: 'number', value: (page) => page[name], cell };
}

function flag(name: Named<boolean>, title: string): PageField {
  return {
    name,
    title,
    type: 'ordered',
    value: (page) => page[name],
    cell: (page) => (page[name] ? 'Yes' : 'No'),
  };
}

function lengthOf(name: Named<string>, title: string): PageField {
  const value = ({ [name]: words }: Page) => (words === null ? null : Array.from(words).length);
  return { ...worded(`${name}Length`, title, value), kind: 'number' };
}

const FINDINGS: PageField = {
  name: 'findings',
  title: 'Findings',
  value: ({ findings }) => SEVERITIES.reduce((sum, each) => sum + (findings?.[each] ?? 0), 0),
  cell({ findings, audited }) {
    const found = SEVERITIES.filter((each) => (findings?.[each] ?? 0) > 0);
    if (found.length === 0) return audited ? NONE : 'Not audited';
    return (
      <span class="badges">
        {found.map((each) => (
          <Badge tone={each}>{countOf(findings?.[each] ?? 0, each)}</Badge>
        ))}
      </span>
    );
  },
};

function beneath(code: string | null) {
  return code !== null && <span class="where">{codeInWords(code)}</span>;
}

function fieldsOf({ extraction, pdfs, segments }: Summary, pagesRanked: number): PageField[] {
  return [
    {
      ...number('status', 'Status'),
      kind: undefined,
      cell: ({ status, error }) => (
        <>
          <Status status={status} />
          {beneath(error)}
        </>
      ),
    },
    {
      ...flag('indexable', 'Indexable'),
      cell: ({ indexable, notIndexableBecause }) => (
        <>
          {indexable ? 'Yes' : 'No'}
          {beneath(notIndexableBecause)}
        </>
      ),
    },
    FINDINGS,
    text('title', 'Title', 'wide'),
    lengthOf('title', 'Title length'),
    text('metaDescription', 'Description', 'wide'),
    lengthOf('metaDescription', 'Description length'),
    worded('h1', 'H1', ({ h1 }) => h1.join(' | ')),
    link('canonical', 'Canonical'),
    link('redirectTo', 'Redirects to'),
    worded('hreflang', 'Hreflang', ({ hreflang }) =>
      hreflang.map((each) => each.hreflang).join(', '),
    ),
    number('depth', 'Depth'),
    number('inlinks', 'Inlinks'),
    // It is shown as a multiple of the mean, which a condition on the stored share would not match.
    {
      ...number('pageRank', 'PageRank', (share) => `${(share * pagesRanked).toFixed(2)}×`),
      type: 'ordered',
    },
    number('wordCount', 'Words'),
    number('bytes', 'Size', formatBytes),
    number('responseMs', 'Time', formatMs),
    text('contentType', 'Type'),
    flag('inSitemap', 'In a sitemap'),
    text('lastmod', 'Lastmod'),
    link('foundOn', 'Found on'),
    ...(segments.length > 0 ? [text('segment', 'Segment')] : []),
    ...(pdfs
      ? [
          worded('pdfAuthor', 'PDF author', ({ pdf }) => pdf?.author ?? null),
          worded('pdfCreatedAt', 'PDF created', ({ pdf }) => pdf?.createdAt ?? null),
          worded('pdfPageCount', 'PDF pages', ({ pdf }) => pdf?.pageCount ?? null),
          worded('pdfProblem', 'PDF problem', ({ pdf }) => pdf?.problem?.detail ?? null),
        ]
      : []),
    ...(extraction?.extractions ?? []).map(({ name }) =>
      worded(`extracted.${name}`, `Extracted: ${name}`, ({ extracted }) => cellOf(extracted, name)),
    ),
    ...(extraction?.matches ?? []).map(({ name }): PageField => ({
      ...worded(`matches.${name}`, `Matches: ${name}`, ({ matches }) => cellOf(matches, name)),
      kind: 'number',
    })),
  ];
}

export const URL_FIELD = link('url', 'URL');

export function usePageFields(): PageField[] {
  return fieldsOf(useRun().summary, useOutline().breakdown.pagesRanked);
}
