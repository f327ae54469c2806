import { formatNumber } from '../../audit/format.js';
import type { Tone } from '../../report/html/text.js';

export interface Point {
  at: string;
  value: number;
  /** Of an audit that saw only part of the site. */
  isPartial: boolean;
}

const [TOP, BOTTOM, HEIGHT] = [8, 104, 128];
const [LEFT, RIGHT] = [14, 97];

const dayOf = (at: string) => new Date(at).toLocaleDateString(undefined, { dateStyle: 'medium' });

/** The audits stand at equal steps, from a baseline of zero. The table beside it has the figures. */
export function TrendChart(props: { title: string; tone: Tone; points: Point[]; most?: number }) {
  const { title, tone, points, most = Math.max(1, ...points.map(({ value }) => value)) } = props;
  const [first, previous, last] = [points[0], points.at(-2), points.at(-1)];
  if (first === undefined || previous === undefined || last === undefined) return null;
  const xOf = (place: number) => `${LEFT + ((RIGHT - LEFT) * place) / (points.length - 1)}%`;
  const yOf = (value: number) => BOTTOM - ((BOTTOM - TOP) * value) / most;
  const step = last.value - previous.value;
  const summary = `${title}: from ${formatNumber(first.value)} to ${formatNumber(last.value)} over ${points.length} audits`;
  return (
    <figure class="card chart trend">
      <figcaption>
        <span class="muted">{title}</span>
        <span>
          <span class="figure">{formatNumber(last.value)}</span>{' '}
          <span class="muted">
            {step === 0
              ? 'as before'
              : `${step > 0 ? 'up' : 'down'} ${formatNumber(Math.abs(step))}`}
          </span>
        </span>
      </figcaption>
      <svg class={tone} width="100%" height={HEIGHT} role="img" aria-label={summary}>
        {[0, most].map((value) => (
          <>
            <line class="rule-line" x1={xOf(0)} x2={`${RIGHT}%`} y1={yOf(value)} y2={yOf(value)} />
            <text x="0" y={yOf(value) + 4}>
              {value < 10_000 ? formatNumber(value) : `${formatNumber(Math.round(value / 1000))}k`}
            </text>
          </>
        ))}
        {points.slice(1).map(({ value }, place) => (
          <line
            x1={xOf(place)}
            y1={yOf(points[place]?.value ?? 0)}
            x2={xOf(place + 1)}
            y2={yOf(value)}
          />
        ))}
        {points.map(({ at, value, isPartial }, place) => (
          <circle
            class={isPartial ? 'hollow' : undefined}
            cx={xOf(place)}
            cy={yOf(value)}
            r={points.length > 30 ? 2 : 3.5}
          >
            <title>{`${dayOf(at)}: ${formatNumber(value)}`}</title>
          </circle>
        ))}
        <text x={xOf(0)} y={HEIGHT - 4}>
          {dayOf(first.at)}
        </text>
        <text x={`${RIGHT}%`} y={HEIGHT - 4} text-anchor="end">
          {dayOf(last.at)}
        </text>
      </svg>
    </figure>
  );
}
