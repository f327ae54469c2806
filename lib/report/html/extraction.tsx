import type { ComponentChildren } from 'preact';
import { countOf, formatNumber } from '../../audit/format.js';
import type { NamedProblem } from '../../facts/extraction.js';
import type { PdfRow } from '../../results/extraction-queries.js';
import type { Summary } from '../../results/summary.js';
import { Badge, Crawled, LeftOut, Url } from './text.js';

const MATCH_WORDS = { contains: 'contains', 'not-contains': 'does not contain', regex: 'matches' };

interface ShownRule extends Pick<NamedProblem, 'of' | 'name'> {
  description: string;
  pages: number;
  problems: number;
  rows: { url: string; value: string; problem: NamedProblem | undefined }[];
}

export interface ExtractionModel {
  rules: ShownRule[];
  pdfs: PdfRow[];
}

interface Props {
  model: { summary: Summary; extraction: ExtractionModel };
}

export function rulesOf({ extraction }: Summary): Omit<ShownRule, 'rows'>[] {
  return [
    ...(extraction?.extractions ?? []).map(({ name, pages, problems, ...rule }) => {
      const taken = rule.attribute === undefined ? rule.take : `@${rule.attribute}`;
      const how = [rule.type, rule.all && 'all', taken].filter(Boolean).join(', ');
      const description = `${how}: ${rule.selector}`;
      return { of: 'extraction' as const, name, pages, problems, description };
    }),
    ...(extraction?.matches ?? []).map(({ name, pages, problems, ...rule }) => {
      const where = rule.in === 'text' ? 'Text' : 'Source';
      const description = `${where} ${MATCH_WORDS[rule.type]}: ${rule.pattern}`;
      return { of: 'match' as const, name, pages, problems, description };
    }),
  ];
}

function Table(props: { label: string; header: string[]; rows: ComponentChildren[][] }) {
  return (
    <div class="scroller" role="region" aria-label={props.label} tabIndex={0}>
      <table class="signals values">
        <thead>
          <tr>
            {props.header.map((label) => (
              <th scope="col">{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {props.rows.map((cells) => (
            <tr>
              {cells.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Problem({ kind, detail }: { kind: string; detail: string }) {
  return (
    <p class="muted">
      <Badge tone="warning">{kind.replace('-', ' ')}</Badge> <Crawled text={detail} />
    </p>
  );
}

function Rule({ rule, isOpen }: { rule: ShownRule; isOpen: boolean }) {
  const { of, name, description, pages, problems, rows } = rule;
  const cells = rows.map(({ url, value, problem }) => [
    <Url url={url} short />,
    <>
      <Crawled text={value} />
      {problem && <Problem {...problem} />}
    </>,
  ]);
  return (
    <details class="group" open={isOpen}>
      <summary>
        <h3>
          <Crawled text={name} />
          <span class="where">
            <Crawled text={description} />
          </span>
        </h3>
        <span class="amount">
          {countOf(pages, 'page')}
          {problems > 0 && `, ${formatNumber(problems)} with a problem`}
        </span>
      </summary>
      {rows.length === 0 ? (
        <p class="left-out">No page has it.</p>
      ) : (
        <Table label={name} header={['Page', of === 'match' ? 'Count' : 'Value']} rows={cells} />
      )}
      <LeftOut count={pages - rows.filter(({ value }) => value !== '').length} file="pages.csv" />
    </details>
  );
}

export function Extractions({ model: { extraction } }: Props) {
  return (
    <section id="extracted">
      <h2>Extractions and matches</h2>
      <div class="card">
        {extraction.rules.map((rule) => (
          <Rule rule={rule} isOpen={extraction.rules.length === 1} />
        ))}
      </div>
    </section>
  );
}

export function Pdfs({ model: { summary, extraction } }: Props) {
  const { count = 0, problems = {} } = summary.pdfs ?? {};
  const unread = Object.values(problems).reduce((sum, each) => sum + each, 0);
  const orDash = (text?: string | null) => (text ? <Crawled text={text} /> : '–');
  const cells = extraction.pdfs.map(({ url, pdf }) => [
    <>
      <Url url={url} short />
      {pdf?.problem && <Problem {...pdf.problem} />}
    </>,
    orDash(pdf?.title),
    orDash(pdf?.author),
    orDash(pdf?.createdAt?.slice(0, 10)),
    pdf?.pageCount ?? '–',
  ]);
  return (
    <section id="pdfs">
      <h2>PDFs</h2>
      <div class="card">
        <details class="group" open={unread > 0}>
          <summary>
            <h3>{countOf(count, 'PDF')}</h3>
            <span class="amount">
              {unread === 0 ? 'none' : formatNumber(unread)} with a problem
            </span>
          </summary>
          <Table
            label="PDFs"
            header={['File', 'Title', 'Author', 'Created', 'Pages']}
            rows={cells}
          />
          <LeftOut count={count - cells.length} file="pages.csv" />
        </details>
      </div>
    </section>
  );
}
