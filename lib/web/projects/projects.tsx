import { api } from '../api/client.js';
import type { AuditRow, Project } from '../api/types.js';
import { useData } from '../api/use-data.js';
import { Count, isFullAudit, Score, StateBadge, whileRunning } from '../audits/run-marks.js';
import { auditPath, projectPath } from '../paths.js';
import { None } from '../ui/facts.js';
import { Page } from '../ui/page.js';
import { Pager, useCursor } from '../ui/pager.js';
import { Loaded, NoneYet } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { ScoreTrend } from './score-trend.js';
import { siteOf } from './settings-wording.js';

const RUNS_IN_A_TREND = 12;

type Row = Project & { runs?: AuditRow[] };
const latestOf = ({ runs }: Row) => runs?.find(isFullAudit);

function LastRun({ run }: { run: AuditRow | undefined }) {
  if (run === undefined) return <None>None yet</None>;
  return (
    <>
      <a href={auditPath(run.runId)}>
        <Time at={run.startedAt} />
      </a>{' '}
      {run.state !== 'completed' && <StateBadge state={run.state} />}
    </>
  );
}

const COLUMNS: Column<Row>[] = [
  {
    title: 'Project',
    kind: 'wide',
    cell: (project) => (
      <>
        <a class="subject" href={projectPath(project.id)}>
          <bdi>{project.name}</bdi>
        </a>
        <p class="hint url">{siteOf(project)}</p>
      </>
    ),
  },
  { title: 'Score', kind: 'number', cell: (row) => <Score score={latestOf(row)?.score ?? null} /> },
  { title: 'Trend', cell: ({ runs = [] }) => <ScoreTrend runs={runs} /> },
  { title: 'Pages', kind: 'number', cell: (row) => <Count count={latestOf(row)?.pagesCrawled} /> },
  {
    title: 'Errors',
    kind: 'number',
    cell: (row) => <Count count={latestOf(row)?.findingsBySeverity?.error} />,
  },
  { title: 'Last run', cell: ({ runs }) => <LastRun run={runs?.[0]} /> },
  {
    title: 'Next run',
    cell: ({ nextRunAt }) =>
      nextRunAt === null ? <None>Not scheduled</None> : <Time at={nextRunAt} />,
  },
];

export function Projects() {
  const cursor = useCursor();
  const data = useData(
    (signal) =>
      api('GET /projects', { query: { cursor, limit: 25, runs: RUNS_IN_A_TREND }, signal }),
    [cursor],
    {
      keep: true,
      again: ({ items }) => whileRunning(items.flatMap(({ runs = [] }) => runs)),
    },
  );
  const lead = (
    <p>
      A project keeps a site's settings, and compares its runs. One-off audits are under{' '}
      <a href="/audits?outside=true">Audits</a>.
    </p>
  );
  return (
    <Page title="Projects" lead={lead}>
      <Loaded data={data}>
        {({ items, nextCursor }) =>
          items.length === 0 && cursor === undefined ? (
            <NoneYet title="No projects yet">
              Your first audit creates one. A URL is enough, and you can schedule it there too.
            </NoneYet>
          ) : (
            <Table label="Projects" stacks columns={COLUMNS} rows={items} keyOf={({ id }) => id}>
              <Pager nextCursor={nextCursor} />
            </Table>
          )
        }
      </Loaded>
    </Page>
  );
}
