import { api } from '../api/client.js';
import { useData } from '../api/use-data.js';
import { AuditReport } from '../report/audit-report.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/states.js';

const POLL_MS = 1000;

export function AuditView({ runId }: { runId: string }) {
  const data = useData(
    (signal) => api('GET /audits/{runId}', { params: { runId }, signal }),
    [runId],
    {
      again: ({ progress }) => progress && POLL_MS,
    },
  );
  return (
    <Loaded data={data}>
      {(audit) =>
        audit.hasResult ? (
          <AuditReport runId={runId} />
        ) : (
          <Page title={audit.site} lead={audit.progress?.message ?? audit.stopMessage} />
        )
      }
    </Loaded>
  );
}
