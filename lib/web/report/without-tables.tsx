// Audits whose tables cannot be read.
import { countOf, inWords } from '../../audit/format.js';
import { HealthStrip } from '../../report/html/overview.js';
import { Badge, Crawled, Prose } from '../../report/html/text.js';
import type { SummarySoFar } from '../../service/calls/status.js';
import { api } from '../api/client.js';
import { useMe } from '../api/me.js';
import { useAction } from '../api/use-action.js';
import { projectFormPath } from '../paths.js';
import { Button } from '../ui/button.js';
import { Section } from '../ui/page.js';
import { Callout, Empty, Failure } from '../ui/states.js';
import { Table, type Column } from '../ui/table.js';
import { RunPage } from './run-page.js';
import { useRun, type Run } from './run.js';

const FIX_COLUMNS: Column<Run['summary']['topFixes'][number]>[] = [
  { title: 'Severity', cell: ({ severity }) => <Badge tone={severity}>{inWords(severity)}</Badge> },
  { title: 'Fix', kind: 'wide', cell: ({ title }) => title },
  { title: 'Where', kind: 'wide', cell: ({ where }) => <Crawled text={where} /> },
];

export function ArchivedReport({ onRestored }: { onRestored: () => void }) {
  const { runId, audit, summary } = useRun();
  const restore = useAction(() =>
    api('POST /audits/{runId}/restore', { params: { runId } }).then(onRestored),
  );
  return (
    <RunPage audit={audit}>
      <div class="report-view">
        <Callout tone="notice">
          <p>
            <strong>This audit is archived.</strong> Only its summary is at hand. Restoring brings
            back its pages, findings and files for 30 days, and is free.
          </p>
          {useMe().readOnly ? (
            <p>Your key is read-only. Ask someone with a full key to restore it.</p>
          ) : (
            <Button kind="primary" busy={restore.isBusy} onClick={restore.run}>
              Restore
            </Button>
          )}
        </Callout>
        <Failure error={restore.error} />
        {summary.indexability ? (
          <p>{summary.indexability.message}</p>
        ) : (
          <HealthStrip summary={summary} />
        )}
        {summary.topFixes.length > 0 && (
          <Section title="Top fixes">
            <Table label="Top fixes" columns={FIX_COLUMNS} rows={summary.topFixes} stacks />
          </Section>
        )}
      </div>
    </RunPage>
  );
}

export function NoReport({ audit, onResumed }: { audit: SummarySoFar; onResumed: () => void }) {
  const { runId, progress, stopMessage, pagesCrawled, findingsBySeverity } = audit;
  const { readOnly } = useMe();
  const resume = useAction(() =>
    api('POST /audits/{runId}/resume', { params: { runId }, body: {} }).then(onResumed),
  );
  // The record keeps the counts of a result whose file is gone.
  const hasExpired = findingsBySeverity !== null;
  return (
    <RunPage audit={audit}>
      {progress !== null ? (
        <Callout tone="notice">
          <p>{progress.message}. The report will appear here.</p>
        </Callout>
      ) : (
        <Empty title="This audit has no report">
          <p>
            It crawled {countOf(pagesCrawled, 'page')}.{' '}
            {hasExpired ? (
              'Its result has expired or was removed.'
            ) : (
              <Prose text={stopMessage ?? ''} />
            )}
          </p>
          {!readOnly && (
            <div class="actions">
              {!hasExpired && (
                <Button kind="primary" busy={resume.isBusy} onClick={resume.run}>
                  Try the analysis again
                </Button>
              )}
              <a class="button" href={projectFormPath(audit.projectId)}>
                Start a new audit
              </a>
            </div>
          )}
        </Empty>
      )}
      <Failure error={resume.error} />
    </RunPage>
  );
}
