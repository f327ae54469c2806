import { api } from '../api/client.js';
import { useData } from '../api/use-data.js';
import { AuditReport } from '../report/audit-report.js';
import { LoadedPage } from '../ui/states.js';
import { LiveRun } from './live-run.js';

const POLL_MS = 1000;
const POLL_AT_REST_MS = 5000;

export function AuditView({ runId }: { runId: string }) {
  const data = useData(
    (signal) => api('GET /audits/{runId}', { params: { runId }, signal }),
    [runId],
    {
      again({ hasResult, progress, state }) {
        if (hasResult || progress === null) return null;
        return state === 'paused' || state === 'waiting' ? POLL_AT_REST_MS : POLL_MS;
      },
    },
  );
  return (
    <LoadedPage data={data} what="audit">
      {(audit) =>
        audit.hasResult || audit.progress === null ? (
          <AuditReport runId={runId} />
        ) : (
          <LiveRun audit={audit} progress={audit.progress} reload={data.reload} />
        )
      }
    </LoadedPage>
  );
}
