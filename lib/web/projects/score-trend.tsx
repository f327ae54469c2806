import type { AuditRow } from '../api/types.js';
import { isFullAudit } from '../audits/run-marks.js';
import { None } from '../ui/facts.js';

const [WIDTH, HEIGHT, MARGIN] = [84, 26, 3];
/** A wobble of a point or two must not fill the height. */
const LEAST_RANGE = 10;

export function changeInWords(change: number): string {
  if (change === 0) return 'No change';
  return `${change > 0 ? 'Up' : 'Down'} ${Math.abs(change)}`;
}

/** Takes runs from the newest back. */
export function ScoreTrend({ runs }: { runs: AuditRow[] }) {
  const scores = runs
    .filter(isFullAudit)
    .map(({ score }) => score ?? 0)
    .reverse();
  const [before, last] = scores.slice(-2);
  if (before === undefined || last === undefined) return <None />;
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const x = (index: number) => MARGIN + (index * (WIDTH - 2 * MARGIN)) / (scores.length - 1);
  const y = (score: number) =>
    HEIGHT / 2 -
    ((score - (least + most) / 2) * (HEIGHT - 2 * MARGIN)) / Math.max(most - least, LEAST_RANGE);
  const tone = last === before ? 'plain' : last > before ? 'good' : 'error';
  return (
    <span class={`score-trend ${tone}`}>
      <svg width={WIDTH} height={HEIGHT} role="img" aria-label={`Scores: ${scores.join(', ')}`}>
        <polyline points={scores.map((score, index) => `${x(index)},${y(score)}`).join(' ')} />
        <circle cx={x(scores.length - 1)} cy={y(last)} r="2.5" />
      </svg>
      {changeInWords(last - before)}
    </span>
  );
}
