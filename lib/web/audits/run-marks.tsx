import { clipMiddle, formatNumber, inWords, readableUrl } from '../../audit/format.js';
import { toneOfScore } from '../../report/html/overview.js';
import { Badge, type Tone } from '../../report/html/text.js';
import type { AuditRow } from '../api/types.js';
import { None } from '../ui/facts.js';

const TONES: Record<string, Tone> = {
  queued: 'notice',
  crawling: 'notice',
  waiting: 'notice',
  analysing: 'notice',
  paused: 'warning',
  completed: 'good',
  active: 'good',
  sent: 'good',
  partial: 'warning',
  dead: 'error',
  failed: 'error',
  refused: 'error',
  missed: 'warning',
};
const REFRESH_MS = 3000;
const HOUR_MS = 3_600_000;

export function StateBadge({ state }: { state: string }) {
  return <Badge tone={TONES[state] ?? 'plain'}>{inWords(state)}</Badge>;
}

/** When to load a list again: soon while one of its runs is under way, else never. */
export function whileRunning(runs: readonly { state: string }[]): number | null {
  return runs.some(({ state }) => TONES[state] === 'notice') ? REFRESH_MS : null;
}

/** When to load a list again for the sake of a scheduled run. A far one gets an hourly look. */
export function untilDue(at: string | null | undefined): number | null {
  return at ? Math.min(Math.max(Date.parse(at) - Date.now(), REFRESH_MS), HOUR_MS) : null;
}

export function Score({ score }: { score: number | null }) {
  return score === null ? <None /> : <span class={`score ${toneOfScore(score)}`}>{score}</span>;
}

export function Count({ count }: { count: number | null | undefined }) {
  return typeof count === 'number' ? <>{formatNumber(count)}</> : <None />;
}

/** Without what most URLs share: https, and the slash of a home page. */
export function shortSite(url: string): string {
  const short = url.replace(/^https:\/\//, '').replace(/^((?:http:\/\/)?[^/]+)\/$/, '$1');
  return clipMiddle(readableUrl(short), 80);
}

export function kindOf({ recheckOf, profile, scheduleId, ...run }: AuditRow): string | null {
  if (recheckOf !== undefined) return 'Re-check';
  if (profile !== undefined) return 'Indexability';
  if (run.extends !== undefined) return 'Extension';
  return scheduleId === undefined ? null : 'Scheduled';
}

/** Whether its score speaks of the whole site, which that of a re-check or a broken-off run does not. */
export function isFullAudit({ state, score, recheckOf, profile }: AuditRow): boolean {
  const hasEndedWell = state === 'completed' || state === 'partial';
  return hasEndedWell && score !== null && recheckOf === undefined && profile === undefined;
}
