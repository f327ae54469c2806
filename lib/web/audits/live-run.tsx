import { countOf, formatDuration, formatNumber } from '../../audit/format.js';
import { Figure } from '../../report/html/overview.js';
import { useMe } from '../api/me.js';
import type { Audit } from '../api/types.js';
import { Page } from '../ui/page.js';
import { Callout } from '../ui/states.js';
import { Time } from '../ui/time.js';
import { RunControls } from './run-controls.js';
import { crumbsOf, titleOf } from './run-heading.js';
import { shortSite, StateBadge } from './run-marks.js';

type Progress = NonNullable<Audit['progress']>;

const WAITING_FOR = {
  site: 'The site asked the crawler to wait.',
  window: 'This is outside the hours in which the project may crawl.',
  'daily-cap': "Today's pages are used up.",
};

/** The API's `message` holds the counts too, which a screen reader would read out every second. */
function activityOf(
  { state }: Audit,
  { requested, resuming, pagesDone, pagesQueued, checksQueued }: Progress,
): string {
  if (requested !== null) return requested === 'pause' ? 'Pausing' : 'Cancelling';
  if (state === 'analysing') return 'Analysing what was crawled';
  if (state === 'paused') return 'Paused';
  if (state === 'waiting') return 'Waiting';
  if (resuming) return 'Resuming crawl';
  if (state === 'queued') return 'Queued';
  return pagesDone > 0 && pagesQueued === 0 && checksQueued > 0
    ? 'Checking resources and external links'
    : 'Crawling pages';
}

function Holdups({ progress }: { progress: Progress }) {
  const { pauseEndsAt, waitingFor, waitingUntil, throttled, throttledUntil } = progress;
  if (pauseEndsAt !== null) {
    return (
      <Callout tone="warning">
        Resume it before <Time at={pauseEndsAt} />, when it would be cancelled.
      </Callout>
    );
  }
  if (waitingFor !== null) {
    return (
      <Callout tone="notice">
        {WAITING_FOR[waitingFor]} The crawl goes on by itself
        {waitingUntil && (
          <>
            {' '}
            at <Time at={waitingUntil} />
          </>
        )}
        .
      </Callout>
    );
  }
  if (!throttled) return null;
  return (
    <Callout tone="warning">
      <p class="subject">Throttled: the site is refusing requests, or straining</p>
      <p>
        The crawl has slowed down, and speeds up again by itself.
        {throttledUntil && (
          <>
            {' '}
            The site asked it to wait until <Time at={throttledUntil} />.
          </>
        )}{' '}
        If this lasts, pause it and resume at a lower speed.
      </p>
    </Callout>
  );
}

function Underway({ audit, progress }: { audit: Audit; progress: Progress }) {
  const { pagesDone, pagesQueued, checksDone, checksQueued, requestsPerSecond, throttledAnswers } =
    progress;
  const done = pagesDone + checksDone;
  const known = done + pagesQueued + checksQueued;
  const isOpenEnded = audit.state === 'analysing' || (known === 0 && audit.state !== 'paused');
  return (
    <>
      <div class="card padded live">
        <h2 aria-live="polite">{activityOf(audit, progress)}</h2>
        {isOpenEnded ? (
          <progress key="open" aria-label="Progress" />
        ) : (
          <progress aria-label="Progress" value={done} max={Math.max(known, 1)} />
        )}
        <p class="hint">
          {known > 0 && `${formatNumber(done)} of ${countOf(known, 'URL')} found so far. `}
          The report opens here when the audit ends. You can close this page meanwhile.
        </p>
      </div>
      <Holdups progress={progress} />
      <dl class="card health">
        <Figure
          label="Pages crawled"
          value={formatNumber(pagesDone)}
          note={`${formatNumber(pagesQueued)} in the queue`}
        />
        <Figure
          label="Other URLs checked"
          value={formatNumber(checksDone)}
          note={`${formatNumber(checksQueued)} in the queue`}
        />
        <Figure
          label="Rate"
          value={requestsPerSecond === null ? '–' : formatNumber(requestsPerSecond)}
          note="requests a second"
        />
        <Figure
          label="429 answers"
          value={formatNumber(throttledAnswers)}
          note="asked to slow down"
          tone={throttledAnswers > 0 ? 'warning' : undefined}
        />
        <Figure label="Leg" value={String(progress.leg)} note="stretch of the crawl" />
        <Figure
          label="Elapsed"
          value={formatDuration(Math.max(1000, Date.now() - Date.parse(audit.startedAt))).replace(
            /(?<=min) \d+ s$/,
            '',
          )}
          note="since the start"
        />
      </dl>
    </>
  );
}

export function LiveRun(props: { audit: Audit; progress: Progress; reload: () => void }) {
  const { audit, progress, reload } = props;
  const { site, state, startedAt, startedBy } = audit;
  const lead = (
    <p class="fields">
      <StateBadge state={state} />
      <span class="url">{shortSite(site)}</span>
      <span>
        Started <Time at={startedAt} />
        {startedBy && (
          <>
            {' '}
            by <bdi>{startedBy.name}</bdi>
          </>
        )}
      </span>
    </p>
  );
  return (
    <Page
      title={titleOf(site)}
      crumbs={crumbsOf(audit)}
      lead={lead}
      actions={!useMe().readOnly && <RunControls audit={audit} reload={reload} />}
    >
      <Underway audit={audit} progress={progress} />
    </Page>
  );
}
