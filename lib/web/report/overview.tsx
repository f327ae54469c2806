import { formatNumber, inWords } from '../../audit/format.js';
import type { Fix } from '../../audit/rows.js';
import { changesInBrief, migrationInBrief } from '../../report/change-wording.js';
import { Charts } from '../../report/html/charts.js';
import { NoFindings } from '../../report/html/findings.js';
import { Fixes } from '../../report/html/fixes.js';
import type { ShownFix } from '../../report/html/model.js';
import { EndingBanner, HealthStrip, Notes } from '../../report/html/overview.js';
import { Segments } from '../../report/html/segments.js';
import { Badge, Crawled } from '../../report/html/text.js';
import { WhereTimeWent } from '../../report/html/time-spent.js';
import { useData } from '../api/use-data.js';
import { Section } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import type { Column } from '../ui/table.js';
import { Time } from '../ui/time.js';
import { Extend } from './extend.js';
import { ChoiceFilter, Toolbar, useParameter } from './filters.js';
import { CheckTable, SEVERITY_OPTIONS } from './findings.js';
import { NO_MATCH, PagedTable, useRows } from './listing.js';
import { readResult } from './results.js';
import { useHref, useOutline, useRun } from './run.js';
import { asShown } from './shown-finding.js';

const TOP_FIXES = 8;
const FINDINGS_EACH = 3;

async function loadTopFixes(runId: string, signal: AbortSignal): Promise<ShownFix[]> {
  const { items } = await readResult(runId, 'fixes', { nature: 'fault', limit: TOP_FIXES }, signal);
  return Promise.all(
    items.map(async (fix) => {
      const query = { fixId: fix.fixId, limit: FINDINGS_EACH };
      const findings = await readResult(runId, 'findings', query, signal);
      return { ...fix, shown: findings.items.map(asShown) };
    }),
  );
}

function TopFixes() {
  const { runId, summary, edition } = useRun();
  const { checks } = useOutline();
  const data = useData((signal) => loadTopFixes(runId, signal), [runId, edition]);
  return <Loaded data={data}>{(fixes) => <Fixes model={{ fixes, checks, summary }} />}</Loaded>;
}

function InBrief() {
  const { changes, migration, findingsMuted } = useRun().summary;
  const href = useHref();
  if (changes === undefined && migration === undefined && findingsMuted === 0) return null;
  const { score } = changes?.before ?? {};
  return (
    <div class="in-brief muted">
      {changes && (
        <p>
          Since <Time at={changes.before.endedAt} />
          {typeof score === 'number' && `, when the score was ${score}`}:{' '}
          <a href={href('changes')}>{changesInBrief(changes)}</a>.
        </p>
      )}
      {migration && (
        <p>
          Migration: <a href={href('migration')}>{migrationInBrief(migration)}</a>.
        </p>
      )}
      {findingsMuted > 0 && (
        <p>
          Left out of these figures: <a href={href('muted')}>{formatNumber(findingsMuted)} muted</a>
          .
        </p>
      )}
    </div>
  );
}

export function Overview() {
  const { summary } = useRun();
  const { checks, breakdown } = useOutline();
  const hasFindings = Object.keys(summary.findingsByCode).length > 0;
  return (
    <>
      <EndingBanner summary={summary}>
        <Extend />
      </EndingBanner>
      <div class="stack close">
        <HealthStrip summary={summary} />
        <InBrief />
      </div>
      {summary.fixCount > 0 && <TopFixes />}
      {!hasFindings && <NoFindings model={{ summary, checks }} />}
      {hasFindings && (
        <div class={summary.fixCount > 0 ? 'print-only' : undefined}>
          <Section title="Findings">
            <CheckTable codes={Object.keys(summary.findingsByCode)} />
          </Section>
        </div>
      )}
      <Notes summary={summary} />
      {summary.segments.length > 0 && <Segments model={{ summary }} />}
      {summary.pagesCrawled > 0 && <Charts model={breakdown} />}
      <WhereTimeWent model={{ summary }} />
    </>
  );
}

export function FixesView() {
  const href = useHref();
  const severity = useParameter('severity');
  const data = useRows('fixes', { nature: 'fault', severity });
  const columns: Column<Fix>[] = [
    { title: 'Rank', cell: ({ fixId }) => fixId },
    {
      title: 'Severity',
      cell: (fix) => <Badge tone={fix.severity}>{inWords(fix.severity)}</Badge>,
    },
    {
      title: 'Fix',
      kind: 'wide',
      cell: ({ fixId, title, where }) => (
        <>
          <a class="subject" href={href('findings', { fixId })}>
            {title}
          </a>
          <span class="where">
            <Crawled text={where} />
          </span>
        </>
      ),
    },
    { title: 'Findings', kind: 'number', cell: ({ findings }) => formatNumber(findings) },
    { title: 'Pages', kind: 'number', cell: ({ pages }) => formatNumber(pages) },
  ];
  const none = [
    'Nothing to fix',
    'No check found a fault. Findings may still list facts to confirm.',
  ] as const;
  return (
    <Section title="Fixes" lead="Each is one change to the site. Work from the top.">
      <Toolbar>
        <ChoiceFilter name="severity" label="Severity" options={SEVERITY_OPTIONS} />
      </Toolbar>
      <PagedTable
        label="Fixes"
        {...{ data, columns }}
        noun={['fix', 'fixes']}
        empty={severity ? NO_MATCH : none}
      />
    </Section>
  );
}
