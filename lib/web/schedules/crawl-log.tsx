import { useState } from 'preact/hooks';
import { countOf } from '../../audit/format.js';
import { Prose } from '../../report/html/text.js';
import { api, type Reply } from '../api/client.js';
import { allProjects } from '../api/every-page.js';
import { useMe } from '../api/me.js';
import { useData } from '../api/use-data.js';
import { Count, Score, StateBadge, untilDue, whileRunning } from '../audits/run-marks.js';
import { auditPath, projectPath } from '../paths.js';
import { navigate, useLocation, withQuery } from '../router.js';
import { Button } from '../ui/button.js';
import { toggled } from '../ui/choices.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { None } from '../ui/facts.js';
import { SelectField } from '../ui/field.js';
import { Page, Section } from '../ui/page.js';
import { Pager, useCursor } from '../ui/pager.js';
import { Empty, Loaded, NoneYet } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { formatTime, Time } from '../ui/time.js';

type Log = Reply<'GET /crawl-log'>;
type Upcoming = Log['upcoming'][number];

/** The most is also what one request can cancel. */
const [FEW_UPCOMING, MOST_UPCOMING] = [5, 100];

const PROJECT = {
  title: 'Project',
  cell: ({ project }: { project: string | null }) =>
    project === null ? (
      <None>None</None>
    ) : (
      <a class="clipped" href={projectPath(project)}>
        <bdi>{project}</bdi>
      </a>
    ),
};

const HISTORY: Column<Log['items'][number]>[] = [
  {
    title: 'Time',
    kind: 'wide',
    cell: ({ at, runId, scheduleId, message }) => (
      <>
        <div class="run-heading">
          {runId === null ? (
            <Time at={at} />
          ) : (
            <a class="subject" href={auditPath(runId)}>
              <Time at={at} />
            </a>
          )}
          {scheduleId !== null && <span class="badge plain">Scheduled</span>}
        </div>
        {message !== null && (
          <p class="hint">
            <Prose text={message} />
          </p>
        )}
      </>
    ),
  },
  PROJECT,
  { title: 'State', cell: ({ state }) => <StateBadge state={state} /> },
  { title: 'Score', kind: 'number', cell: ({ score }) => <Score score={score} /> },
  { title: 'Pages', kind: 'number', cell: ({ pagesCrawled }) => <Count count={pagesCrawled} /> },
];

function UpcomingRuns({
  log,
  showsAll,
  reload,
}: {
  log: Log;
  showsAll: boolean;
  reload: () => void;
}) {
  const { readOnly } = useMe();
  const [ticked, setTicked] = useState<string[]>([]);
  const { upcoming, hasMoreUpcoming } = log;
  const ids = upcoming.map(({ id }) => id).filter((id) => ticked.includes(id));
  const cancel = () => api('POST /crawl-log/cancel', { body: { ids } }).then(reload);
  const due = ({ id, at, project }: Upcoming) => (
    <label class="run-heading">
      {!readOnly && (
        <input
          type="checkbox"
          aria-label={`${formatTime(at)}, ${project}`}
          checked={ids.includes(id)}
          onChange={({ currentTarget }) =>
            setTicked((old) => toggled(old, id, currentTarget.checked))
          }
        />
      )}
      <Time at={at} />
    </label>
  );
  const columns: Column<Upcoming>[] = [
    { title: 'Due', kind: 'wide', cell: due },
    PROJECT,
    {
      title: "In the schedule's time zone",
      cell: ({ at, timeZone }) => `${formatTime(at, timeZone)} (${timeZone})`,
    },
  ];
  const actions = !readOnly && upcoming.length > 0 && (
    <DialogButton
      small
      disabled={ids.length === 0}
      dialog={(close) => (
        <ConfirmDialog
          title={`Cancel ${countOf(ids.length, 'upcoming run')}?`}
          verb="Cancel the runs"
          danger
          onConfirm={cancel}
          onClose={close}
        >
          <p>Their schedules go on with the runs after them.</p>
        </ConfirmDialog>
      )}
    >
      Cancel the ticked runs
    </DialogButton>
  );
  return (
    <Section title="Upcoming" actions={actions}>
      {upcoming.length === 0 ? (
        <Empty title="Nothing is scheduled">
          <p>
            Open a <a href="/">project</a>, and add a schedule under Schedules.
          </p>
        </Empty>
      ) : (
        <Table
          label="Upcoming runs"
          stacks
          columns={columns}
          rows={upcoming}
          keyOf={({ id }) => id}
        >
          {(hasMoreUpcoming || showsAll) && (
            <div class="pager">
              <p>The next {upcoming.length}</p>
              <Button
                small
                onClick={() => navigate(withQuery({ upcoming: showsAll ? null : 'all' }))}
              >
                {showsAll ? 'Show fewer' : 'Show more'}
              </Button>
            </div>
          )}
        </Table>
      )}
    </Section>
  );
}

export function CrawlLog() {
  const { query } = useLocation();
  const [cursor, project, showsAll] = [
    useCursor(),
    query.get('project') ?? '',
    query.has('upcoming'),
  ];
  const upcoming = showsAll ? MOST_UPCOMING : FEW_UPCOMING;
  const data = useData(
    (signal) => api('GET /crawl-log', { query: { cursor, project, upcoming }, signal }),
    [cursor, project, upcoming],
    {
      keep: true,
      again: (log) => whileRunning(log.items) ?? untilDue(log.upcoming[0]?.at),
    },
  );
  const projects = useData(allProjects, []).value ?? [];
  const options = [
    ['', 'All projects'] as const,
    ...projects.map(({ id, name }) => [id, name] as const),
  ];
  const filter = (
    <SelectField
      label="Project"
      options={options}
      value={project}
      onChange={(id) => navigate(withQuery({ project: id, cursor: null }))}
    />
  );
  return (
    <Page
      title="Crawl log"
      lead="What will run, what ran, and why a scheduled run did not."
      actions={<div class="project-filter">{filter}</div>}
    >
      <Loaded data={data}>
        {(log) => (
          <>
            {cursor === undefined && (
              <UpcomingRuns log={log} showsAll={showsAll} reload={data.reload} />
            )}
            <Section title="Running and past">
              {log.items.length === 0 && cursor === undefined ? (
                <NoneYet title="Nothing has run yet">
                  Audits appear here as soon as they start.
                </NoneYet>
              ) : (
                <Table label="Running and past runs" stacks columns={HISTORY} rows={log.items}>
                  <Pager nextCursor={log.nextCursor} />
                </Table>
              )}
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}
