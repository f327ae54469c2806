import { useRef, useState } from 'preact/hooks';
import type { AuditStatus, FullSummary } from '../../service/calls/status.js';
import { api } from '../api/client.js';
import { useData, type Data } from '../api/use-data.js';
import { navigate, withQuery } from '../router.js';
import { Loaded } from '../ui/states.js';
import { FullReport } from './full-report.js';
import { IndexabilityReport } from './indexability.js';
import { MuteEffect } from './muting.js';
import './report.css';
import { RunContext, summaryOf } from './run.js';
import { ArchivedReport, NoReport } from './without-tables.js';

const POLL_MS = 500;

function WithResult({ audit, data }: { audit: FullSummary; data: Data<AuditStatus> }) {
  const { runId, progress, score, findingsMuted, fixCount } = audit;
  const [asked, setAsked] = useState<{ times: number; before?: FullSummary }>({ times: 0 });
  const isAnalysing = progress !== null || (asked.before !== undefined && data.isLoading);
  const edition = useRef('');
  if (!isAnalysing) edition.current = [asked.times, score, findingsMuted, fixCount].join();
  const onAnalysing = () => {
    // A cursor holds only for one analysis.
    navigate(withQuery({ cursor: null, inlinks: null, outlinks: null }), { replace: true });
    setAsked({ times: asked.times + 1, before: audit });
    data.reload();
  };
  const run = { runId, audit, summary: summaryOf(audit), edition: edition.current, onAnalysing };
  const dismiss = () => setAsked({ times: asked.times });
  return (
    <RunContext.Provider value={run}>
      {audit.archived ? (
        <ArchivedReport onRestored={data.reload} />
      ) : audit.indexability ? (
        <IndexabilityReport record={audit.indexability} />
      ) : (
        <FullReport>
          <MuteEffect before={asked.before} isAnalysing={isAnalysing} onDismiss={dismiss} />
        </FullReport>
      )}
    </RunContext.Provider>
  );
}

/** Everything under /audits/:runId, once the audit has ended or has a result. */
export function AuditReport({ runId }: { runId: string }) {
  const load = async (signal: AbortSignal) =>
    (await api('GET /audits/{runId}', { params: { runId }, signal })) as unknown as AuditStatus;
  const data = useData(load, [runId], { again: ({ progress }) => progress && POLL_MS });
  return (
    <Loaded data={data}>
      {(audit) =>
        audit.hasResult ? (
          <WithResult audit={audit} data={data} />
        ) : (
          <NoReport audit={audit} onResumed={data.reload} />
        )
      }
    </Loaded>
  );
}
