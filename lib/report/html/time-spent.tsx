import type { TimeSpent } from '../../facts/crawl.js';
import { BarChart } from './charts.js';
import type { Bar } from './distributions.js';
import { formatDuration } from '../../audit/format.js';
import type { ReportModel } from './model.js';
import { Prose } from './text.js';

const CAUSES: Record<keyof TimeSpent, string> = {
  speedSetting: 'Speed setting',
  hostLatency: 'Host latency',
  pageWeight: 'Page weight',
  throttling: 'Throttling',
  retries: 'Retries',
};

export function WhereTimeWent({ model: { summary } }: { model: Pick<ReportModel, 'summary'> }) {
  const { timeSpent, slowness } = summary;
  if (slowness === null) return null;
  const bars = (Object.keys(CAUSES) as (keyof TimeSpent)[]).map((cause): Bar => ({
    label: CAUSES[cause],
    count: timeSpent[cause],
    tone: cause === slowness.cause ? 'notice' : 'plain',
  }));
  const format = (ms: number) => (ms < 1000 ? `${ms === 0 ? '0' : '<1'} s` : formatDuration(ms));
  return (
    <section id="time">
      <h2>Where the time went</h2>
      <div class="charts">
        <BarChart
          title="Crawl time"
          note="By what the crawler waited for"
          bars={bars}
          format={format}
        />
        <div class="card chart">
          <p>
            <strong>
              {CAUSES[slowness.cause]} took {Math.round(slowness.share * 100)}% of it
            </strong>
          </p>
          <p>
            <Prose text={slowness.advice.replace(/--[a-z-]+(?: max\b)?/g, '`$&`')} />
          </p>
        </div>
      </div>
    </section>
  );
}
