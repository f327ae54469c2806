import { useContext } from 'preact/hooks';
import { countOf, formatNumber, inWords } from '../../audit/format.js';
import { Advice, FindingItem } from './findings.js';
import type { ReportModel, ShownFix } from './model.js';
import { InApp } from './surroundings.js';
import { Badge, CheckNames, Crawled, LeftOut } from './text.js';

const FIXES_UNFOLDED = 8;

type FixesModel = Pick<ReportModel, 'fixes' | 'checks' | 'summary'>;

function WhereAllAre({ fix: { fixId, findings, shown } }: { fix: ShownFix }) {
  const app = useContext(InApp);
  if (app !== null) {
    return (
      <p class="left-out">
        <a href={app.rowsHref('findings.csv', { fixId: String(fixId) })}>
          {findings === 1 ? 'Open the finding' : `Open all ${formatNumber(findings)} findings`}
        </a>
      </p>
    );
  }
  if (findings <= shown.length) return null;
  return (
    <p class="left-out">
      All {formatNumber(findings)} are in <code>findings.csv</code>, with <code>fixId</code> {fixId}
      .
    </p>
  );
}

export function FixItem({ fix, checks }: { fix: ShownFix; checks: ReportModel['checks'] }) {
  const { fixId, code, severity, title, where, findings, shown } = fix;
  const check = checks.get(code);
  const [, ...alsoCleared] = fix.codes;
  return (
    <details class="group" id={`fix-${fixId}`} open={fixId === 1}>
      <summary>
        <span class="rank">{fixId}</span>
        <Badge tone={severity}>{inWords(severity)}</Badge>
        <h3>
          {title}{' '}
          <span class="where">
            <Crawled text={where} />
          </span>
        </h3>
        <span class="amount">{countOf(findings, 'finding')}</span>
      </summary>
      <div class="group-body">
        {check !== undefined && <Advice check={check} />}
        {alsoCleared.length > 0 && (
          <p>
            <span class="muted">With the same cause:</span>{' '}
            <CheckNames codes={alsoCleared} checks={checks} />
          </p>
        )}
        <ul class="findings">
          {shown.map((finding) => (
            <FindingItem finding={finding} groupSeverity={severity} />
          ))}
        </ul>
        <WhereAllAre fix={fix} />
      </div>
    </details>
  );
}

export function Fixes({ model: { fixes, checks, summary } }: { model: FixesModel }) {
  const items = fixes.map((fix) => <FixItem fix={fix} checks={checks} />);
  return (
    <section id="fixes">
      <h2>Top fixes</h2>
      <p class="lead">
        Findings with one cause are one item, ranked by severity, reach and the importance of the
        pages.
      </p>
      <div class="card">
        {items.slice(0, FIXES_UNFOLDED)}
        {items.length > FIXES_UNFOLDED && (
          <details class="more">
            <summary>Show {items.length - FIXES_UNFOLDED} more</summary>
            {items.slice(FIXES_UNFOLDED)}
          </details>
        )}
      </div>
      <LeftOut count={summary.fixCount - fixes.length} file="fixes.csv" />
    </section>
  );
}
