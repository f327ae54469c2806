import { Page } from '../ui/page.js';

/** Everything under /audits/:runId, once the audit has a result. */
export function AuditReport({ runId }: { runId: string }) {
  return <Page title={runId} />;
}
