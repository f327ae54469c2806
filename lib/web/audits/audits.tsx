import { api } from '../api/client.js';
import type { AuditRow } from '../api/types.js';
import { useData } from '../api/use-data.js';
import { auditPath, projectPath } from '../paths.js';
import { navigate, useLocation, withQuery } from '../router.js';
import { None } from '../ui/facts.js';
import { CheckField } from '../ui/field.js';
import { Page } from '../ui/page.js';
import { useCursor } from '../ui/pager.js';
import { Loaded, NoneYet } from '../ui/states.js';
import type { Column } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { CompareBar, usePicks } from './compare-bar.js';
import { shortSite, whileRunning } from './run-marks.js';
import { RunTable } from './run-table.js';

const ROWS = 25;
const PAGES_SEARCHED = 10;

const SITE = {
  title: 'Site',
  cell: ({ runId, site }: AuditRow) => (
    <a class="url subject" href={auditPath(runId)}>
      {shortSite(site)}
    </a>
  ),
};
const COLUMNS: Column<AuditRow>[] = [
  {
    title: 'Project',
    cell: ({ project, projectId }) =>
      projectId === null ? (
        <None>None</None>
      ) : (
        <a class="clipped" href={projectPath(projectId)}>
          <bdi>{project}</bdi>
        </a>
      ),
  },
  { title: 'Started', cell: ({ startedAt }) => <Time at={startedAt} /> },
];

/** No index lists these, so a stretch of all audits is searched. Its cursor leads further back. */
async function outsideProjects(from: string | undefined, signal: AbortSignal) {
  const items: AuditRow[] = [];
  for (let cursor = from, searched = 1; ; searched += 1) {
    const { nextCursor, ...page } = await api('GET /audits', {
      query: { cursor, limit: 100 },
      signal,
    });
    items.push(...page.items.filter(({ projectId }) => projectId === null));
    if (nextCursor === null || items.length >= ROWS || searched === PAGES_SEARCHED)
      return { items, nextCursor };
    cursor = nextCursor;
  }
}

export function Audits() {
  const cursor = useCursor();
  const isOutside = useLocation().query.has('outside');
  const picks = usePicks();
  const data = useData(
    (signal) =>
      isOutside
        ? outsideProjects(cursor, signal)
        : api('GET /audits', { query: { cursor, limit: ROWS }, signal }),
    [cursor, isOutside],
    { keep: true, again: ({ items }) => whileRunning(items) },
  );
  const filter = (isOn: boolean) => navigate(withQuery({ outside: isOn || null, cursor: null }));
  return (
    <Page title="Audits" lead="Every run of this account, the newest first.">
      <div class="section-head no-print">
        <CheckField label="Only those outside projects" value={isOutside} onChange={filter} />
        <div class="actions">
          <CompareBar picks={picks} />
        </div>
      </div>
      <Loaded data={data}>
        {(runs) =>
          runs.items.length === 0 && runs.nextCursor === null && cursor === undefined ? (
            <NoneYet title={isOutside ? 'No audits outside projects' : 'No audits yet'}>
              A URL is enough to start one.
            </NoneYet>
          ) : (
            <RunTable
              runs={runs}
              picks={picks}
              heading={SITE}
              columns={COLUMNS}
              onChanged={data.reload}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
