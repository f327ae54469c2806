import { countOf } from '../../audit/format.js';
import { hasFailingLinks } from '../../results/link-table.js';
import type { ResultFile } from '../../results/result-file.js';
import type { Summary } from '../../results/summary.js';
import type { Cell } from '../csv.js';
import { topicsOf, type Topic } from '../topics.js';
import { zipChunks } from '../zip.js';
import { packageParts, sheetPath } from './package-parts.js';
import { SHEET_LIMITS, sheetXml, type SheetCounts } from './sheet.js';

interface Sheet {
  name: string;
  topic: Topic;
  /** Where all of its rows are. */
  file: string;
  counts: SheetCounts;
}

const noCounts = (): SheetCounts => ({ rows: 0, rowsLeftOut: 0, cellsCut: 0 });

function hasRows({ rows }: Topic): boolean {
  return rows().next().done !== true;
}

function sheetsOf(result: ResultFile): Sheet[] {
  const topics = topicsOf(result);
  const always = [
    { name: 'Fixes', topic: topics.fixes, file: 'fixes.csv' },
    { name: 'Findings', topic: topics.findings, file: 'findings.csv' },
    { name: 'Pages', topic: topics.pages, file: 'pages.csv' },
  ];
  const whenFilled = [
    { name: 'Changes', topic: topics.changes, file: 'changes.csv' },
    { name: 'Migration', topic: topics.migration, file: 'migration.csv' },
    { name: 'Broken and redirected links', topic: topics.failingLinks, file: 'links.csv' },
    { name: 'Resources', topic: topics.resources, file: 'resources.ndjson' },
    { name: 'Canonicals', topic: topics.canonicals, file: 'canonicals.csv' },
    { name: 'Hreflang', topic: topics.hreflang, file: 'hreflang.csv' },
    { name: 'Skipped', topic: topics.skipped, file: 'skipped.ndjson' },
    { name: 'Muted', topic: topics.muted, file: 'muted.csv' },
  ].filter(({ topic }) =>
    topic === topics.failingLinks ? hasFailingLinks(result.database) : hasRows(topic),
  );
  return [...always, ...whenFilled].map((sheet) => ({ ...sheet, counts: noCounts() }));
}

function* overviewRows(summary: Summary, sheets: readonly Sheet[]): Generator<Cell[]> {
  const { coverage, findingsBySeverity, stopMessage } = summary;
  yield* Object.entries({
    Site: summary.site,
    Run: summary.runId,
    'Started (UTC)': summary.startedAt,
    State: summary.state,
    ...(stopMessage !== null && { 'Why it stopped': stopMessage }),
    Score: summary.score,
    'Pages crawled': summary.pagesCrawled,
    'Pages known': coverage.pagesKnown,
    'Pages indexable': summary.pagesIndexable,
    Fixes: summary.fixCount,
    Errors: findingsBySeverity.error,
    Warnings: findingsBySeverity.warning,
    Notices: findingsBySeverity.notice,
    Muted: summary.findingsMuted,
    'Format version': summary.formatVersion,
  });
  for (const note of summary.notes) yield ['Note', note];
  yield ['Left out', 'Links that work. links.csv has every link.'];
  for (const { name, file, counts } of sheets) {
    if (counts.rowsLeftOut > 0) {
      const rows = countOf(counts.rowsLeftOut, 'row');
      yield ['Left out', `${name}: ${rows} that a sheet cannot hold. ${file} has them all.`];
    }
    if (counts.cellsCut > 0) {
      const cells = countOf(counts.cellsCut, 'text');
      yield ['Left out', `${name}: the end of ${cells} too long for a cell. See result.sqlite.`];
    }
  }
}

/** The bytes of report.xlsx. */
export function workbookChunks(result: ResultFile, limits = SHEET_LIMITS): Iterable<Buffer> {
  const sheets = sheetsOf(result);
  const overview = {
    header: ['item', 'value'],
    rows: () => overviewRows(result.summary(), sheets),
  };
  return zipChunks([
    ...packageParts(['Summary', ...sheets.map(({ name }) => name)]),
    ...sheets.map(({ topic, counts }, place) => ({
      path: sheetPath(place + 1),
      texts: sheetXml(topic, counts, limits),
    })),
    // The first sheet is written last, when it is known what the others left out.
    { path: sheetPath(0), texts: sheetXml(overview, noCounts(), SHEET_LIMITS) },
  ]);
}
