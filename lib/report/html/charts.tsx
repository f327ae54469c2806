import { depthBars, responseTimeBars, statusBars, type Bar } from './distributions.js';
import { formatNumber } from '../../audit/format.js';
import type { ReportModel } from './model.js';

/** A table with a bar in each row: a screen reader gets the numbers, not a picture. */
export function BarChart(props: {
  title: string;
  note: string;
  bars: Bar[];
  format?: (count: number) => string;
}) {
  const { title, note, bars, format = formatNumber } = props;
  const most = Math.max(1, ...bars.map(({ count }) => count));
  const widthOf = (count: number) => (count === 0 ? 0 : Math.max(1.5, (count * 100) / most));
  return (
    <div class="card chart">
      <table>
        <caption>
          <strong>{title}</strong> <span class="muted">{note}</span>
        </caption>
        <tbody>
          {bars.map(({ label, count, tone }) => (
            <tr>
              <th scope="row">{label}</th>
              <td class="length" aria-hidden="true">
                <svg class={tone} width="100%" height="12">
                  <rect width={`${widthOf(count).toFixed(1)}%`} height="12" rx="2" />
                </svg>
              </td>
              <td class="number">{format(count)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Charts({ model: { pageCounts } }: { model: Pick<ReportModel, 'pageCounts'> }) {
  return (
    <section id="charts">
      <h2>The crawl in charts</h2>
      <div class="charts">
        <BarChart title="Status" note="Pages by HTTP status" bars={statusBars(pageCounts.status)} />
        <BarChart
          title="Depth"
          note="Pages by clicks from a start or given URL"
          bars={depthBars(pageCounts.depth)}
        />
        <BarChart
          title="Response time"
          note="Pages by time to the first byte"
          bars={responseTimeBars(pageCounts.responseMs)}
        />
      </div>
    </section>
  );
}
