import type { ComponentChildren } from 'preact';
import { jsxTemplate } from 'preact/jsx-runtime';
import type { CheckInfo, Severity } from '../../audit/rows.js';
import { EvidenceList, Referrers } from './evidence.js';
import { countOf, formatNumber, inWords } from '../../audit/format.js';
import type { FindingGroup, ReportModel, ShownFinding } from './model.js';
import { Badge, LeftOut, Prose, SegmentName, Url } from './text.js';

const FINDINGS_UNFOLDED = 5;

export const NATURES: Record<CheckInfo['nature'], { label: string; note: string } | null> = {
  fault: null,
  inventory: {
    label: 'Inventory',
    note: 'A fact to confirm, not a fault. It does not count in the score.',
  },
  timing: {
    label: 'Timing',
    note: 'It depends on load and may differ in the next run. It does not count in the score.',
  },
};

export function FindingItem(props: {
  finding: ShownFinding;
  groupSeverity: Severity | null;
  /** Between the URL and its evidence. */
  children?: ComponentChildren;
}) {
  if (props.finding.markup !== undefined) return jsxTemplate([props.finding.markup]);
  const { url, severity, segment, evidence, referrers } = props.finding;
  return (
    <li>
      <p class="subject">
        <Url url={url} />{' '}
        {severity !== props.groupSeverity && <Badge tone={severity}>{inWords(severity)}</Badge>}
        {segment !== null && (
          <>
            {' '}
            <SegmentName name={segment} />
          </>
        )}
      </p>
      {props.children}
      <EvidenceList evidence={evidence} />
      {/* Where the check itself names the referrers, they are what has to be edited. */}
      <Referrers referrers={referrers} open={evidence.linkedFrom !== undefined} />
    </li>
  );
}

export function Advice({ check }: { check: CheckInfo }) {
  return (
    <dl class="advice">
      <div>
        <dt>Why it matters</dt>
        <dd>
          <Prose text={check.why} />
        </dd>
      </div>
      <div>
        <dt>How to fix it</dt>
        <dd>
          <Prose text={check.fix} />
        </dd>
      </div>
    </dl>
  );
}

function Group({ group, open }: { group: FindingGroup; open: boolean }) {
  const { check, severity, items, total } = group;
  const nature = NATURES[check.nature];
  const list = (findings: ShownFinding[]) => (
    <ul class="findings">
      {findings.map((finding) => (
        <FindingItem finding={finding} groupSeverity={severity} />
      ))}
    </ul>
  );
  return (
    <details class="group" id={check.code} open={open}>
      <summary>
        <Badge tone={severity}>{inWords(severity)}</Badge>
        <h3>
          {check.title} {nature !== null && <Badge tone="plain">{nature.label}</Badge>}
        </h3>
        <span class="count">{formatNumber(total)}</span>
      </summary>
      <div class="group-body">
        <Advice check={check} />
        {nature !== null && <p class="muted">{nature.note}</p>}
        {list(items.slice(0, FINDINGS_UNFOLDED))}
        {items.length > FINDINGS_UNFOLDED && (
          <details class="more">
            <summary>Show {formatNumber(items.length - FINDINGS_UNFOLDED)} more</summary>
            {list(items.slice(FINDINGS_UNFOLDED))}
          </details>
        )}
        <LeftOut count={total - items.length} file="findings.csv" />
        <p class="code">{check.code}</p>
      </div>
    </details>
  );
}

export function NoFindings({
  model: { summary, checks },
}: {
  model: Pick<ReportModel, 'summary' | 'checks'>;
}) {
  // Without a score no page was judged, and silence is no good news.
  if (summary.score === null) {
    return <p class="card empty">No page could be audited, so there is nothing to report.</p>;
  }
  const audited = summary.pagesCrawled - summary.coverage.pagesUnread - summary.pagesNotAudited;
  return (
    <p class="card empty">
      <strong class="good">No findings.</strong> {countOf(checks.size, 'check')} found nothing to
      report on {countOf(audited, 'audited page')}
      {summary.findingsMuted > 0 && ', apart from what is muted'}.
    </p>
  );
}

export function Findings({ model }: { model: ReportModel }) {
  return (
    <section id="findings">
      <h2>Findings</h2>
      {model.findings.length === 0 ? (
        <NoFindings model={model} />
      ) : (
        <>
          <p class="lead">
            By check, the most important first. Open one for its evidence and its fix.
          </p>
          <div class="card">
            {model.findings.map((group, index) => (
              <Group group={group} open={index === 0 && model.fixes.length === 0} />
            ))}
          </div>
        </>
      )}
    </section>
  );
}
