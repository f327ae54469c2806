import { useState } from 'preact/hooks';
import { api } from '../api/client.js';
import type { Audit } from '../api/types.js';
import { useAction } from '../api/use-action.js';
import { Button } from '../ui/button.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { TextField } from '../ui/field.js';
import { linesOf } from '../ui/lines.js';
import { Failure } from '../ui/states.js';

function ResumeDialog({
  runId,
  onResumed,
  onClose,
}: {
  runId: string;
  onResumed: () => void;
  onClose: () => void;
}) {
  const [speed, setSpeed] = useState('');
  const [exclude, setExclude] = useState('');
  const resume = async () => {
    const isMax = speed.trim() === 'max';
    if (!isMax && Number.isNaN(Number(speed)))
      throw new Error('Give the speed as a number such as 2 or 0.5, or as max.');
    const body = {
      exclude: linesOf(exclude),
      ...(speed.trim() !== '' && { speed: isMax ? ('max' as const) : Number(speed) }),
    };
    await api('POST /audits/{runId}/resume', { params: { runId }, body });
    onResumed();
  };
  return (
    <ConfirmDialog title="Resume with changes" verb="Resume" onConfirm={resume} onClose={onClose}>
      <TextField
        label="Requests a second"
        placeholder="As before"
        hint="A number, or max."
        value={speed}
        onChange={setSpeed}
      />
      <TextField
        label="Also exclude"
        rows={3}
        placeholder="/search"
        hint="One pattern a line."
        value={exclude}
        onChange={setExclude}
      />
    </ConfirmDialog>
  );
}

export function RunControls({
  audit: { runId, state, progress },
  reload,
}: {
  audit: Audit;
  reload: () => void;
}) {
  const params = { runId };
  const isPaused = state === 'paused';
  const toggle = useAction(async () => {
    if (isPaused) await api('POST /audits/{runId}/resume', { params, body: {} });
    else await api('POST /audits/{runId}/pause', { params });
    reload();
  });
  const cancel = () => api('POST /audits/{runId}/cancel', { params }).then(reload);
  if (state === 'analysing' || progress?.requested === 'cancel') return null;
  return (
    <>
      <Failure error={toggle.error} />
      <Button
        kind={isPaused ? 'primary' : undefined}
        busy={toggle.isBusy || progress?.requested === 'pause'}
        onClick={toggle.run}
      >
        {isPaused ? 'Resume' : 'Pause'}
      </Button>
      {isPaused && (
        <DialogButton
          dialog={(close) => <ResumeDialog runId={runId} onResumed={reload} onClose={close} />}
        >
          Resume with changes
        </DialogButton>
      )}

      <DialogButton
        dialog={(close) => (
          <ConfirmDialog
            title="Cancel this audit?"
            verb="Cancel the audit"
            danger
            onConfirm={cancel}
            onClose={close}
          >
            <p>
              It cannot be resumed. You get a report of what it has crawled, and it costs no credit.
            </p>
          </ConfirmDialog>
        )}
      >
        Cancel
      </DialogButton>
    </>
  );
}
