import { formatNumber } from '../../audit/format.js';
import { Figure, toneOfScore } from '../../report/html/overview.js';
import { api } from '../api/client.js';
import type { AuditRow, OfProject } from '../api/types.js';
import { useAction } from '../api/use-action.js';
import { useData } from '../api/use-data.js';
import { CompareBar, usePicks } from '../audits/compare-bar.js';
import { isFullAudit, untilDue, whileRunning } from '../audits/run-marks.js';
import { RunTable } from '../audits/run-table.js';
import { auditPath } from '../paths.js';
import { Button } from '../ui/button.js';
import { Section } from '../ui/page.js';
import { useCursor } from '../ui/pager.js';
import { Empty, Failure, Loaded } from '../ui/states.js';
import { formatTime, Time } from '../ui/time.js';
import { AtAGlance } from './at-a-glance.js';
import { changeInWords } from './score-trend.js';

const ROWS = 10;

function Latest({ runs }: { runs: AuditRow[] }) {
  const [latest, before] = runs.filter(isFullAudit);
  if (latest === undefined) return null;
  const figure = (
    label: string,
    of: (run: AuditRow) => number | null | undefined,
    tone?: ReturnType<typeof toneOfScore>,
  ) => {
    const [now, then] = [of(latest) ?? null, (before && of(before)) ?? null];
    const note = now === null || then === null ? 'Nothing to compare' : changeInWords(now - then);
    return (
      <Figure
        label={label}
        value={now === null ? '–' : formatNumber(now)}
        note={note}
        tone={now ? tone : undefined}
      />
    );
  };
  const at = auditPath(latest.runId);
  const actions = (
    <>
      {before && (
        <a class="button small" href={`${at}/trends`}>
          Trends
        </a>
      )}
      {before && (
        <a class="button small" href={`${at}/changes?baseline=${before.runId}`}>
          What changed
        </a>
      )}
      <a class="button small" href={at}>
        Open the report
      </a>
    </>
  );
  const lead = `${formatTime(latest.startedAt)}${before ? `, against ${formatTime(before.startedAt)}` : ''}`;
  return (
    <Section title="Latest audit" lead={lead} actions={actions}>
      <dl class="card health">
        {figure('Score', (run) => run.score, toneOfScore(latest.score ?? 0))}
        {figure('Pages crawled', (run) => run.pagesCrawled)}
        {figure('Indexable', (run) => run.pagesIndexable)}
        {figure('Errors', (run) => run.findingsBySeverity?.error, 'error')}
        {figure('Warnings', (run) => run.findingsBySeverity?.warning, 'warning')}
        {figure('Notices', (run) => run.findingsBySeverity?.notice, 'notice')}
      </dl>
    </Section>
  );
}

export function Overview({ project, reload }: OfProject) {
  const { id, pinnedBaseline, nextRunAt } = project;
  const cursor = useCursor();
  const picks = usePicks();
  const data = useData(
    async (signal) => {
      // A schedule's run that is due moves the next run on, and adds a row.
      const { nextRunAt: next } = await api('GET /projects/{project}', {
        params: { project: id },
        signal,
      });
      if (next !== nextRunAt) reload();
      return api('GET /audits', { query: { project: id, cursor, limit: ROWS }, signal });
    },
    [id, cursor, nextRunAt],
    {
      keep: true,
      again: ({ items }) => whileRunning(items) ?? untilDue(nextRunAt),
    },
  );
  const pin = useAction(async (runId: string | null) => {
    await api('PATCH /projects/{project}', {
      params: { project: id },
      body: { pinnedBaseline: runId },
    });
    reload();
  });

  const reloadBoth = () => {
    data.reload();
    reload();
  };

  const started = ({ runId, startedAt }: AuditRow) => (
    <>
      <a class="subject" href={auditPath(runId)}>
        <Time at={startedAt} />
      </a>
      {runId === pinnedBaseline && <span class="badge notice">Baseline</span>}
    </>
  );
  const pinButton = (run: AuditRow) => {
    const isPinned = run.runId === pinnedBaseline;
    if (!isPinned && (!isFullAudit(run) || run.archived)) return null;
    return (
      <Button
        small
        kind="quiet"
        busy={pin.isBusy}
        onClick={() => pin.run(isPinned ? null : run.runId)}
      >
        {isPinned ? 'Unpin' : 'Pin as baseline'}
      </Button>
    );
  };
  const lead =
    pinnedBaseline === null
      ? 'Each is compared with the one before, unless you pin a baseline.'
      : 'New runs are compared with the pinned baseline.';
  return (
    <>
      <Loaded data={data}>
        {(runs) =>
          runs.items.length === 0 && cursor === undefined ? (
            <Empty title="No runs yet">
              <p>
                {nextRunAt === null
                  ? 'Run it now, or add a schedule.'
                  : `The first is due on ${formatTime(nextRunAt)}. You can also run it now.`}
              </p>
            </Empty>
          ) : (
            <>
              {cursor === undefined && <Latest runs={runs.items} />}
              <Section title="Runs" lead={lead} actions={<CompareBar picks={picks} />}>
                <Failure error={pin.error} />
                <RunTable
                  runs={runs}
                  picks={picks}
                  heading={{ title: 'Started', cell: started }}
                  buttons={pinButton}
                  onChanged={reloadBoth}
                />
              </Section>
            </>
          )
        }
      </Loaded>
      <AtAGlance project={project} />
    </>
  );
}
