import { countOf, formatNumber, inWords } from '../../audit/format.js';
import { valueInWords } from '../../report/change-wording.js';
import { FindingItem } from '../../report/html/findings.js';
import { EndingBanner, Figure } from '../../report/html/overview.js';
import { Crawled, Url } from '../../report/html/text.js';
import type {
  ChangeRecord,
  FindingRecord,
  SummaryRecord,
} from '../../results/indexability-records.js';
import type { Data } from '../api/use-data.js';
import { Section } from '../ui/page.js';
import { Callout } from '../ui/states.js';
import type { Column } from '../ui/table.js';
import { FileTable } from './downloads.js';
import { PagedList, PagedTable, useRows } from './listing.js';
import type { Listed } from './results.js';
import { RunPage } from './run-page.js';
import { useRun, viewHref } from './run.js';
import { asShown } from './shown-finding.js';

const CHANGE_COLUMNS: Column<ChangeRecord>[] = [
  { title: 'Change', cell: ({ changeType }) => inWords(changeType) },
  { title: 'URL', kind: 'wide', cell: ({ url }) => <Url url={url} /> },
  {
    title: 'Detail',
    kind: 'wide',
    cell: ({ code, before, after }) =>
      code !== null
        ? inWords(code)
        : (before ?? after) !== null && (
            <Crawled text={`${valueInWords(before)} → ${valueInWords(after)}`} />
          ),
  },
];

function Findings({ isSampled }: { isSampled: boolean }) {
  const data = useRows('records', { recordType: 'FINDING' }) as Data<Listed<FindingRecord>>;
  const whatNext = isSampled
    ? 'Nothing keeps the checked pages out of search engines. A full audit looks at much more.'
    : 'No page was checked. Mend what the message above names, and audit again.';
  return (
    <Section title="Findings">
      <PagedList data={data} noun={['finding']} empty={['No findings', whatNext]}>
        {(findings) => (
          <ul class="findings">
            {findings.map((finding) => (
              <FindingItem finding={asShown({ ...finding, segment: null })} groupSeverity={null}>
                <p>
                  <Crawled text={finding.message} />
                </p>
              </FindingItem>
            ))}
          </ul>
        )}
      </PagedList>
    </Section>
  );
}

function Changes({ baselineRunId }: { baselineRunId: string }) {
  const data = useRows('records', { recordType: 'CHANGE' }, 'changes') as Data<
    Listed<ChangeRecord>
  >;
  return (
    <Section
      title="Changes"
      lead={
        <>
          Since <a href={viewHref(baselineRunId)}>its baseline</a>.
        </>
      }
    >
      <PagedTable
        label="Changes"
        data={data}
        columns={CHANGE_COLUMNS}
        cursorName="changes"
        noun={['change']}
        empty={['No changes', 'The sample is as it was. There is nothing to do.']}
      />
    </Section>
  );
}

export function IndexabilityReport({ record }: { record: SummaryRecord }) {
  const { audit, summary } = useRun();
  const { status, message, findingCount, changeCount, baselineRunId, pagesChecked } = record;
  const isWell = status === 'BASELINE_CREATED' || status === 'NO_CHANGES';
  return (
    <RunPage audit={audit}>
      <div class="report-view">
        {status === null && <EndingBanner summary={summary} />}
        <Callout tone={isWell ? 'good' : 'warning'}>
          <p>
            {status && <strong>{inWords(status)}. </strong>}
            <bdi>{message}</bdi>
          </p>
        </Callout>
        <dl class="card health four">
          <Figure
            label="In the sitemaps"
            value={formatNumber(record.sitemapUrls)}
            note={`in ${countOf(record.sitemapFilesRead, 'file')}`}
          />
          <Figure
            label="Pages checked"
            value={formatNumber(pagesChecked)}
            note={`${formatNumber(record.pagesNotRequestedDueToLimit)} beyond the limit`}
          />
          <Figure
            label="Findings"
            value={formatNumber(findingCount)}
            note={findingCount > 0 ? 'listed below' : 'none found'}
            tone={findingCount > 0 ? 'error' : undefined}
          />
          <Figure
            label="Changes"
            value={baselineRunId === null ? '–' : formatNumber(changeCount)}
            note={baselineRunId === null ? 'nothing to compare with' : 'since the baseline'}
          />
        </dl>
        {baselineRunId !== null && <Changes baselineRunId={baselineRunId} />}
        <Findings isSampled={pagesChecked > 0} />
        <Section title="What it could not see">
          <ul class="card padded bulleted">
            {[...record.notes, ...record.limits].map((note) => (
              <li>{note}</li>
            ))}
          </ul>
        </Section>
        <Section title="Downloads">
          <FileTable />
        </Section>
      </div>
    </RunPage>
  );
}
