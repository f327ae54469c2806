import type { ComponentChildren } from 'preact';
import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import type { AuditRow } from '../api/types.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { Pager } from '../ui/pager.js';
import { Table, type Column } from '../ui/table.js';
import { formatTime } from '../ui/time.js';
import { PickBox, type Picks } from './compare-bar.js';
import { Count, kindOf, Score, shortSite, StateBadge } from './run-marks.js';

const RESULT_COLUMNS: Column<AuditRow>[] = [
  { title: 'State', cell: (run) => <StateBadge state={run.archived ? 'archived' : run.state} /> },
  { title: 'Score', kind: 'number', cell: ({ score }) => <Score score={score} /> },
  { title: 'Pages', kind: 'number', cell: (run) => <Count count={run.pagesCrawled} /> },
  {
    title: 'Errors',
    kind: 'number',
    cell: (run) => <Count count={run.findingsBySeverity?.error} />,
  },
  {
    title: 'Warnings',
    kind: 'number',
    cell: (run) => <Count count={run.findingsBySeverity?.warning} />,
  },
];

function DeleteRun({ run, onDeleted }: { run: AuditRow; onDeleted: () => void }) {
  const remove = () =>
    api('DELETE /audits/{runId}', { params: { runId: run.runId } }).then(onDeleted);
  const when = formatTime(run.startedAt);
  return (
    <DialogButton
      small
      kind="quiet"
      label={`Delete the run of ${when}`}
      dialog={(close) => (
        <ConfirmDialog
          title="Delete this run?"
          verb="Delete the run"
          danger
          onConfirm={remove}
          onClose={close}
        >
          <p>
            The audit of <bdi>{shortSite(run.site)}</bdi> from {when} goes for good, with its report
            and files.
          </p>
        </ConfirmDialog>
      )}
    >
      Delete
    </DialogButton>
  );
}

interface RunTableProps {
  runs: { items: AuditRow[]; nextCursor: string | null };
  picks: Picks;
  /** The first column, which links to the run. */
  heading: { title: string; cell: (run: AuditRow) => ComponentChildren };
  columns?: Column<AuditRow>[];
  buttons?: (run: AuditRow) => ComponentChildren;
  onChanged: () => void;
}

export function RunTable({
  runs,
  picks,
  heading,
  columns = [],
  buttons,
  onChanged,
}: RunTableProps) {
  const { readOnly } = useMe();
  const first = (run: AuditRow) => (
    <div class="run-heading">
      <PickBox run={run} picks={picks} />
      {heading.cell(run)}
      {kindOf(run) && <span class="badge plain">{kindOf(run)}</span>}
    </div>
  );
  const last = (run: AuditRow) => {
    const onDeleted = () => {
      picks.set(run, false);
      onChanged();
    };
    return (
      run.progress === null && (
        <div class="actions">
          {buttons?.(run)}
          <DeleteRun run={run} onDeleted={onDeleted} />
        </div>
      )
    );
  };
  const all: Column<AuditRow>[] = [
    { title: heading.title, kind: 'wide', cell: first },
    ...columns,
    ...RESULT_COLUMNS,
  ];
  if (!readOnly) all.push({ title: 'Actions', kind: 'buttons', cell: last });
  return (
    <Table label="Runs" stacks columns={all} rows={runs.items} keyOf={({ runId }) => runId}>
      <Pager nextCursor={runs.nextCursor}>
        {runs.items.length === 0 && 'No runs on this page'}
      </Pager>
    </Table>
  );
}
