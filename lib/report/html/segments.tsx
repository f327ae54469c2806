import type { SegmentSummary, Summary } from '../../results/summary.js';
import { formatNumber, inWords } from '../../audit/format.js';
import type { ReportModel } from './model.js';
import { Crawled } from './text.js';

const COUNTS = ['pages', 'indexable', 'errors', 'warnings', 'notices'] as const;
type Count = (typeof COUNTS)[number];

const TONES: Partial<Record<Count, string>> = {
  errors: 'error',
  warnings: 'warning',
  notices: 'notice',
};

/** What no segment holds, so that the columns add up to the run's totals. */
function theRest({
  segments,
  pagesCrawled,
  pagesIndexable,
  findingsBySeverity,
}: Summary): SegmentSummary {
  const { error: errors, warning: warnings, notice: notices } = findingsBySeverity;
  const rest = {
    name: 'In no segment',
    pages: pagesCrawled,
    indexable: pagesIndexable,
    errors,
    warnings,
    notices,
  };
  for (const segment of segments) for (const count of COUNTS) rest[count] -= segment[count];
  return rest;
}

export function Segments({ model: { summary } }: { model: Pick<ReportModel, 'summary'> }) {
  const rest = theRest(summary);
  const rows = COUNTS.some((count) => rest[count] > 0)
    ? [...summary.segments, rest]
    : summary.segments;
  return (
    <section id="segments">
      <h2 id="segments-title">Segments</h2>
      <div class="card scroller" role="region" aria-labelledby="segments-title" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Segment</th>
              {COUNTS.map((count) => (
                <th scope="col" class="number">
                  {inWords(count)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                <th scope="row" class={row === rest ? 'muted' : undefined}>
                  <Crawled text={row.name} />
                </th>
                {COUNTS.map((count) => (
                  <td class={`number ${row[count] === 0 ? 'muted' : (TONES[count] ?? '')}`}>
                    {formatNumber(row[count])}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
