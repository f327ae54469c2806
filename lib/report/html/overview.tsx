import type { ComponentChildren } from 'preact';
import type { EndState } from '../../facts/ending.js';
import type { Summary } from '../../results/summary.js';
import { hostOf } from '../../scope/url.js';
import {
  clip,
  countOf,
  formatDate,
  formatDuration,
  formatNumber,
  inWords,
} from '../../audit/format.js';
import type { ReportModel } from './model.js';
import { Badge, Crawled, LeftOut, Prose, Url, type Tone } from './text.js';

const START_URLS_SHOWN = 3;
const NOTES_SHOWN = 20;

export const STATES: Record<EndState, { tone: Tone; headline: string | null }> = {
  completed: { tone: 'good', headline: null },
  partial: { tone: 'warning', headline: 'This audit covers only part of the site' },
  cancelled: { tone: 'warning', headline: 'This audit was cancelled before it finished' },
  dead: { tone: 'error', headline: 'This audit stopped making progress and was given up' },
  failed: { tone: 'error', headline: 'This audit failed' },
};

type Named = Pick<ReportModel, 'origin' | 'summary'>;

export function siteName({ origin, summary }: Named): string {
  return clip(origin === '' ? summary.site : hostOf(origin), 260);
}

export function Header({ model }: { model: Named }) {
  const { state, startUrls, startedAt, endedAt, project } = model.summary;
  return (
    <header>
      <p class="brand">Legwork site audit</p>
      <h1>{siteName(model)}</h1>
      <p class="fields muted">
        <Badge tone={STATES[state].tone}>{inWords(state)}</Badge>{' '}
        <time dateTime={startedAt}>{formatDate(startedAt)}</time>{' '}
        <span>Took {formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}</span>{' '}
        {project !== undefined && (
          <span>
            Project <Crawled text={project} />
          </span>
        )}{' '}
        {startUrls.length > 0 && (
          <span>
            From{' '}
            {startUrls.slice(0, START_URLS_SHOWN).map((url, index) => (
              <>
                {index > 0 && ', '}
                <Url url={url} />
              </>
            ))}
            {startUrls.length > START_URLS_SHOWN &&
              ` and ${formatNumber(startUrls.length - START_URLS_SHOWN)} more`}
          </span>
        )}
      </p>
    </header>
  );
}

export function EndingBanner(props: { summary: Summary; children?: ComponentChildren }) {
  const { summary, children } = props;
  const { tone, headline } = STATES[summary.state];
  if (headline === null) return null;
  const { pagesCrawled, coverage, stopMessage } = summary;
  return (
    <section class={`banner ${tone}`} id="ending">
      <h2>{headline}</h2>
      {stopMessage !== null && (
        <p>
          <Prose text={clip(stopMessage, 2000)} />
        </p>
      )}
      <p>
        {pagesCrawled === 0
          ? 'No page was crawled.'
          : `It crawled ${formatNumber(pagesCrawled)} of ${countOf(coverage.pagesKnown, 'known page')} ` +
            `(${coverage.percent}%). The site may have more, and the findings speak only of what was crawled.`}
      </p>
      {children}
    </section>
  );
}

export function Notes({ summary: { notes } }: { summary: Summary }) {
  if (notes.length === 0) return null;
  return (
    <section class="banner notice" id="notes">
      <h2>About this run</h2>
      {notes.slice(0, NOTES_SHOWN).map((note) => (
        <p>{clip(note, 2000)}</p>
      ))}
      <LeftOut count={notes.length - NOTES_SHOWN} file="summary.json" />
    </section>
  );
}

export function Figure(props: {
  label: string;
  value: string;
  note: ComponentChildren;
  tone?: Tone;
}) {
  return (
    <div>
      <dt>{props.label}</dt>
      <dd class={`figure ${props.tone ?? ''}`}>{props.value}</dd>
      <dd class="note">{props.note}</dd>
    </div>
  );
}

export function toneOfScore(score: number): Tone {
  if (score >= 90) return 'good';
  return score >= 50 ? 'warning' : 'error';
}

export function HealthStrip({ summary }: { summary: Summary }) {
  const { score, pagesCrawled, pagesIndexable, coverage, findingsBySeverity } = summary;
  const ifAny = (count: number, what: string) =>
    count > 0 ? `, ${formatNumber(count)} ${what}` : '';
  const apart =
    ifAny(coverage.pagesUnread + summary.pagesNotAudited, 'not audited') +
    ifAny(summary.pagesCarriedOver, 'not re-checked');
  const severity = (tone: keyof typeof findingsBySeverity, label: string, note: string) => (
    <Figure
      label={label}
      value={formatNumber(findingsBySeverity[tone])}
      note={findingsBySeverity[tone] > 0 ? note : 'none found'}
      tone={findingsBySeverity[tone] > 0 ? tone : undefined}
    />
  );
  return (
    <dl class="card health">
      {score === null ? (
        <Figure label="Score" value="–" note="no page to judge" />
      ) : (
        <Figure label="Score" value={String(score)} note="out of 100" tone={toneOfScore(score)} />
      )}
      <Figure
        label="Pages crawled"
        value={formatNumber(pagesCrawled)}
        note={`${formatNumber(pagesIndexable)} indexable${apart}`}
      />
      <Figure
        label="Coverage"
        value={`${coverage.percent}%`}
        note={`of ${countOf(coverage.pagesKnown, 'known page')}`}
      />
      {severity('error', 'Errors', 'fix these first')}
      {severity('warning', 'Warnings', 'worth fixing')}
      {severity('notice', 'Notices', 'worth a look')}
    </dl>
  );
}
