import { formatNumber } from '../../audit/format.js';
import type { Tone } from '../../report/html/text.js';
import { HEALTHS, type Health, type HealthCounts } from '../../results/page-health.js';

/** Each has a sign and a pattern, so that none is told by its colour alone. */
export const HEALTH_LOOKS: Record<
  Health,
  { label: string; tone: Tone; sign: string; hatch?: string }
> = {
  error: { label: 'With errors', tone: 'error', sign: '✕', hatch: 'M0 0l6 6M6 0l-6 6' },
  warning: {
    label: 'With warnings',
    tone: 'warning',
    sign: '▲',
    hatch: 'M-1 1l2-2M0 6l6-6M5 7l2-2',
  },
  notice: { label: 'With notices', tone: 'notice', sign: '●', hatch: 'M2 3h2' },
  clean: { label: 'Without findings', tone: 'good', sign: '✓' },
  unaudited: { label: 'Not audited', tone: 'plain', sign: '?', hatch: 'M3 0v6' },
};

export const healthsIn = (counts: HealthCounts) => HEALTHS.filter((health) => counts[health] > 0);

export function healthInWords(counts: HealthCounts): string {
  const wordsOf = (health: Health) =>
    `${formatNumber(counts[health])} ${HEALTH_LOOKS[health].label.toLowerCase()}`;
  return healthsIn(counts).map(wordsOf).join(', ');
}

/** Once a view, for every `HealthBar` in it. */
export function HealthPatterns() {
  return (
    <svg class="unseen" aria-hidden="true">
      {HEALTHS.map((health) => (
        <pattern
          id={`health-${health}`}
          class={`hatch ${HEALTH_LOOKS[health].tone}`}
          width="6"
          height="6"
          patternUnits="userSpaceOnUse"
        >
          <rect width="6" height="6" />
          <path d={HEALTH_LOOKS[health].hatch} />
        </pattern>
      ))}
    </svg>
  );
}

/** So that one broken page among thousands still shows. */
const LEAST_SHARE = 0.025;

/** The shares of some pages by health, side by side. It fills the SVG that it is in. */
export function HealthBar({ counts }: { counts: HealthCounts }) {
  const healths = healthsIn(counts);
  const pages = healths.reduce((sum, health) => sum + counts[health], 0);
  const shares = healths.map((health) => Math.max(LEAST_SHARE, counts[health] / pages));
  const sumOf = (count: number) => shares.slice(0, count).reduce((sum, share) => sum + share, 0);
  const percent = (share: number) => `${(100 * share) / sumOf(shares.length)}%`;
  return (
    <>
      {healths.map((health, at) => (
        <rect
          x={percent(sumOf(at))}
          width={percent(shares[at] ?? 0)}
          height="100%"
          fill={`url(#health-${health})`}
        />
      ))}
    </>
  );
}

export function HealthLegend() {
  return (
    <ul class="legend">
      {HEALTHS.map((health) => (
        <li>
          <svg width="24" height="12" aria-hidden="true">
            <rect width="24" height="12" rx="2" fill={`url(#health-${health})`} />
          </svg>
          <span class={HEALTH_LOOKS[health].tone} aria-hidden="true">
            {HEALTH_LOOKS[health].sign}
          </span>
          {HEALTH_LOOKS[health].label}
        </li>
      ))}
    </ul>
  );
}
