import { useState } from 'preact/hooks';
import type { AuditRow } from '../api/types.js';
import { auditPath } from '../paths.js';
import { navigate } from '../router.js';
import { Button } from '../ui/button.js';
import { formatTime } from '../ui/time.js';

export type Picks = ReturnType<typeof usePicks>;

/** Two runs, which may be on different pages of a list. A third takes the place of the first. */
export function usePicks() {
  const [picked, setPicked] = useState<AuditRow[]>([]);
  return {
    picked,
    has: (run: AuditRow) => picked.some(({ runId }) => runId === run.runId),
    set: (run: AuditRow, isOn: boolean) =>
      setPicked((old) =>
        [...old.filter(({ runId }) => runId !== run.runId), ...(isOn ? [run] : [])].slice(-2),
      ),
  };
}

export function PickBox({ run, picks }: { run: AuditRow; picks: Picks }) {
  return (
    <input
      type="checkbox"
      aria-label={`Compare the run of ${formatTime(run.startedAt)}`}
      disabled={!run.hasResult || run.archived}
      checked={picks.has(run)}
      onChange={({ currentTarget }) => picks.set(run, currentTarget.checked)}
    />
  );
}

export function CompareBar({ picks: { picked } }: { picks: Picks }) {
  const [before, after] = picked.toSorted((one, other) =>
    one.startedAt.localeCompare(other.startedAt),
  );
  const compare = () =>
    before && after && navigate(`${auditPath(after.runId)}/changes?baseline=${before.runId}`);
  return (
    <>
      <span class="hint" role="status">
        {['Tick any two runs', 'Tick one more', 'Two are ticked'][picked.length]}
      </span>
      <Button small kind={after && 'primary'} disabled={after === undefined} onClick={compare}>
        Compare
      </Button>
    </>
  );
}
