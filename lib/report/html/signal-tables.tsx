import { countOf, formatNumber } from '../../audit/format.js';
import type { CanonicalRow, HreflangRow } from '../../audit/site/signal-tables.js';
import type { SignalSample } from '../../results/report-queries.js';
import { codeInWords } from './evidence-wording.js';
import type { ReportModel } from './model.js';
import { RowTable, type Columns } from './row-table.js';
import { CheckNames, Crawled, LeftOut, Status, Url } from './text.js';

const WITHOUT_TARGET: Partial<Record<CanonicalRow['kind'], string>> = {
  self: 'Itself',
  conflict: 'Several, which conflict',
  invalid: 'None is valid',
};

function TargetState({ row }: { row: CanonicalRow | HreflangRow }) {
  const { target, targetStatus, targetNotIndexableBecause: reason } = row;
  if (targetStatus === null) return <span class="muted">{target === null ? '–' : 'Unknown'}</span>;
  return (
    <>
      <Status status={targetStatus} />{' '}
      {targetStatus === 200 && reason !== null && codeInWords(reason)}
    </>
  );
}

function SignalTable<Row extends CanonicalRow | HreflangRow>(props: {
  id: 'canonicals' | 'hreflang';
  title: string;
  noun: string;
  sample: SignalSample<Row>;
  columns: Columns<Row>;
}) {
  const { id, title, noun, sample, columns } = props;
  const { items, total, withProblems } = sample;
  return (
    <section id={id}>
      <h2>{title}</h2>
      <div class="card">
        <details class="group">
          <summary>
            <h3>{countOf(total, noun)}</h3>
            <span class="amount">
              {withProblems === 0 ? 'none' : formatNumber(withProblems)} with a problem
            </span>
          </summary>
          <RowTable label={title} columns={columns} rows={items} />
          <LeftOut count={total - items.length} file={`${id}.csv`} />
        </details>
      </div>
    </section>
  );
}

function between<Row extends CanonicalRow | HreflangRow>(
  columns: Columns<Row>,
  checks: ReportModel['checks'],
): Columns<Row> {
  return {
    Page: ({ page }) => <Url url={page} short />,
    ...columns,
    Problems: ({ problems }) =>
      problems.length === 0 ? '–' : <CheckNames codes={problems} checks={checks} />,
  };
}

export function canonicalColumns(checks: ReportModel['checks']) {
  return between<CanonicalRow>(
    {
      Canonical: ({ kind, target }) => WITHOUT_TARGET[kind] ?? <Url url={target ?? ''} short />,
      'Its answer': (row) => <TargetState row={row} />,
      'Declared in': ({ declaredIn }) => declaredIn.map(codeInWords).join(', '),
    },
    checks,
  );
}

export function hreflangColumns(checks: ReportModel['checks']) {
  return between<HreflangRow>(
    {
      Language: (row) => <Crawled text={row.hreflang} />,
      Alternate: ({ target }) => <Url url={target} short />,
      'Its answer': (row) => <TargetState row={row} />,
      'Links back': ({ linksBack }) => (linksBack === null ? '–' : linksBack ? 'Yes' : 'No'),
      'Declared in': ({ declaredIn }) => codeInWords(declaredIn),
    },
    checks,
  );
}

export function Canonicals({ model: { canonicals, checks } }: { model: ReportModel }) {
  return (
    <SignalTable
      id="canonicals"
      title="Canonicals"
      noun="canonical"
      sample={canonicals}
      columns={canonicalColumns(checks)}
    />
  );
}

export function Hreflang({ model: { hreflang, checks } }: { model: ReportModel }) {
  return (
    <SignalTable
      id="hreflang"
      title="Hreflang"
      noun="annotation"
      sample={hreflang}
      columns={hreflangColumns(checks)}
    />
  );
}
