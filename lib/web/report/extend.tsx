import { useState } from 'preact/hooks';
import { formatNumber } from '../../audit/format.js';
import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import { projectFormPath } from '../paths.js';
import { navigate } from '../router.js';
import { ConfirmDialog, DialogButton } from '../ui/dialog.js';
import { TextField } from '../ui/field.js';
import { useRun, viewHref } from './run.js';

/** An extension would not read robots.txt again. */
const NEEDS_A_NEW_AUDIT = new Set<string | null>(['blocked-by-robots', 'robots-unreachable']);

function ExtendDialog({ onClose }: { onClose: () => void }) {
  const { runId, summary } = useRun();
  const { maxPages: ceiling, maxLegs } = useMe().limits;
  const { pagesCrawled, coverage } = summary;
  const [pages, setPages] = useState(
    String(Math.min(ceiling, 2 * Math.max(coverage.pagesKnown, 1))),
  );
  const [once] = useState(() => String(Math.random()));
  const onConfirm = async () => {
    const started = await api('POST /audits/{runId}/extend', {
      params: { runId },
      headers: { 'Idempotency-Key': `extend-${pages}-${once}` },
      body: { maxPages: Number(pages), maxLegs },
    });
    navigate(viewHref(started.runId));
  };
  return (
    <ConfirmDialog title="Extend this audit" verb="Extend" onConfirm={onConfirm} onClose={onClose}>
      <p>
        A new audit goes on from here, and does not request again what this one has. It costs one
        credit.
      </p>
      <TextField
        label="Pages in all"
        hint={`This audit crawled ${formatNumber(pagesCrawled)} and knows of ${formatNumber(coverage.pagesKnown)}. This installation allows ${formatNumber(ceiling)}.`}
        type="number"
        required
        min={1}
        max={ceiling}
        value={pages}
        onChange={setPages}
      />
    </ConfirmDialog>
  );
}

/** The way on from an audit that did not complete. */
export function Extend() {
  const { audit, summary } = useRun();
  const { state, stopReason, pagesCrawled } = summary;
  const { readOnly, limits } = useMe();
  if (readOnly) return null;
  if (stopReason === 'max-pages' && pagesCrawled >= limits.maxPages) {
    return (
      <p>
        This installation allows {formatNumber(limits.maxPages)} pages an audit. To go further, ask
        whoever runs Legwork to raise that.
      </p>
    );
  }
  return (
    <div class="actions">
      {state === 'partial' && !NEEDS_A_NEW_AUDIT.has(stopReason) ? (
        <DialogButton kind="primary" dialog={(close) => <ExtendDialog onClose={close} />}>
          Extend this audit
        </DialogButton>
      ) : (
        <a class="button" href={projectFormPath(audit.projectId)}>
          Start a new audit
        </a>
      )}
    </div>
  );
}
