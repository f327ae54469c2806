import { formatNumber, inWords } from '../../audit/format.js';
import type { Tone } from '../../report/html/text.js';
import { api } from '../api/client.js';
import type { AuditRow } from '../api/types.js';
import { useData } from '../api/use-data.js';
import { projectFormPath } from '../paths.js';
import { Section } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { Time } from '../ui/time.js';
import './report.css';
import { useRun, viewHref } from './run.js';
import { TrendChart } from './trend-chart.js';

const MOST_AUDITS = 100;

interface Series {
  title: string;
  tone: Tone;
  of: (row: AuditRow) => number | null | undefined;
  most?: number;
}

const SERIES: Series[] = [
  { title: 'Score', tone: 'good', of: ({ score }) => score, most: 100 },
  { title: 'Pages', tone: 'plain', of: ({ pagesCrawled }) => pagesCrawled },
  { title: 'Indexable', tone: 'plain', of: ({ pagesIndexable }) => pagesIndexable },
  { title: 'Errors', tone: 'error', of: (row) => row.findingsBySeverity?.error },
  { title: 'Warnings', tone: 'warning', of: (row) => row.findingsBySeverity?.warning },
  { title: 'Notices', tone: 'notice', of: (row) => row.findingsBySeverity?.notice },
];

/** A re-check and an indexability audit see too little to stand beside the others. */
export function isComparable({ hasResult, recheckOf, profile, pagesCrawled }: AuditRow): boolean {
  return hasResult && recheckOf === undefined && profile === undefined && pagesCrawled > 0;
}

function columnsFor(rows: AuditRow[]): Column<AuditRow>[] {
  return [
    {
      title: 'Audit',
      kind: 'wide',
      cell: ({ runId, startedAt, state }) => (
        <>
          <a href={viewHref(runId)}>
            <Time at={startedAt} />
          </a>{' '}
          {state !== 'completed' && <span class="badge warning">{inWords(state)}</span>}
        </>
      ),
    },
    ...SERIES.map(({ title, of }): Column<AuditRow> => {
      const cell = (row: AuditRow) =>
        typeof of(row) === 'number' ? formatNumber(of(row) ?? 0) : '–';
      return { title, kind: 'number', cell };
    }),
    {
      title: 'Changes',
      kind: 'buttons',
      cell(row) {
        const baseline = rows[rows.indexOf(row) + 1]?.runId;
        return baseline && <a href={viewHref(row.runId, 'changes', { baseline })}>Changes</a>;
      },
    },
  ];
}

function Charts({ rows }: { rows: AuditRow[] }) {
  const pointsOf = (of: Series['of']) =>
    rows.toReversed().flatMap((row) => {
      const value = of(row);
      return typeof value === 'number'
        ? { at: row.startedAt, value, isPartial: row.state !== 'completed' }
        : [];
    });
  return (
    <>
      <div class="trends">
        {SERIES.map(({ of, ...series }) => (
          <TrendChart {...series} points={pointsOf(of)} />
        ))}
      </div>
      {rows.some(({ state }) => state !== 'completed') && (
        <p class="hint">A hollow point is an audit that saw only part of the site.</p>
      )}
      <Table label="Audits" columns={columnsFor(rows)} rows={rows} stacks />
    </>
  );
}

/** Over the project's last hundred audits. A new `edition` loads them again. */
export function Trends({ projectId, edition }: { projectId: string; edition?: string }) {
  const query = { project: projectId, limit: MOST_AUDITS };
  const data = useData((signal) => api('GET /audits', { query, signal }), [projectId, edition]);
  return (
    <Loaded data={data}>
      {({ items }) =>
        items.filter(isComparable).length > 1 ? (
          <Charts rows={items.filter(isComparable)} />
        ) : (
          <Empty title="A trend takes two audits">
            <p>
              <a href={projectFormPath(projectId)}>Audit the site again</a>, or give the project a
              schedule.
            </p>
          </Empty>
        )
      }
    </Loaded>
  );
}

export function TrendsView() {
  const { audit, edition } = useRun();
  return (
    <Section title="Trends" lead="The project’s audits over time.">
      {audit.projectId === null ? (
        <Empty title="This audit is in no project">
          <p>
            Trends follow the audits of one project. Name a project in a{' '}
            <a href="/new">new audit</a>.
          </p>
        </Empty>
      ) : (
        <Trends projectId={audit.projectId} edition={edition} />
      )}
    </Section>
  );
}
