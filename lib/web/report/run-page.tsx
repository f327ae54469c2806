import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { formatDuration, inWords } from '../../audit/format.js';
import { STATES } from '../../report/html/overview.js';
import { Badge } from '../../report/html/text.js';
import type { AuditStatus } from '../../service/calls/status.js';
import { crumbsOf, titleOf } from '../audits/run-heading.js';
import { Page } from '../ui/page.js';
import { Time } from '../ui/time.js';
import { viewHref } from './run.js';

interface Props {
  audit: AuditStatus;
  /** Where the crawl landed, if that is known. */
  origin?: string;
  view?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

function Facts({ audit }: { audit: AuditStatus }) {
  const { state, startedAt, endedAt, startedBy, scheduleId, recheckOf } = audit;
  const tone = Object.hasOwn(STATES, state) ? STATES[state as keyof typeof STATES].tone : 'notice';
  return (
    <div class="fields">
      <Badge tone={tone}>{inWords(state)}</Badge>
      {audit.profile === 'indexability' && <Badge tone="plain">Indexability audit</Badge>}
      <Time at={startedAt} />
      {endedAt !== null && (
        <span>Took {formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}</span>
      )}
      {scheduleId !== undefined ? (
        <span>Started by a schedule</span>
      ) : (
        startedBy && (
          <span>
            Started by <bdi>{startedBy.name}</bdi>
          </span>
        )
      )}
      {audit.extends && <a href={viewHref(audit.extends)}>The audit that it extends</a>}
      {recheckOf && <a href={viewHref(recheckOf)}>The audit that it re-checks</a>}
    </div>
  );
}

/** The heading that all views of an audit share. */
export function RunPage({ audit, origin, view, actions, children }: Props) {
  const title = titleOf(origin === undefined || origin === '' ? audit.site : origin);
  useEffect(() => {
    document.title = [view, title, 'Legwork'].filter(Boolean).join(' · ');
  }, [view, title]);
  return (
    <Page title={title} crumbs={crumbsOf(audit)} lead={<Facts audit={audit} />} actions={actions}>
      {children}
    </Page>
  );
}
