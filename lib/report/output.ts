import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { indexabilityRecordsIn, type SummaryRecord } from '../results/indexability-records.js';
import type { ResultFile } from '../results/result-file.js';
import { CHANGES, FINDINGS, PAGES, RESOURCES, SKIPPED, type Table } from '../results/schema.js';
import { chunksOf } from '../sqlite/source.js';
import { inChunks } from './chunks.js';
import { recordsCsv, recordsJson } from './indexability-files.js';
import { linksCsv } from './links-csv.js';
import { markdownSummary } from './markdown/summary.js';
import { ndjsonOf } from './ndjson.js';
import { OUTPUT_FILES, outputFilesOf, type OutputName } from './output-files.js';
import { reportFile } from './report-file.js';
import { writeSitemapFolder } from './sitemaps/folder.js';
import { sitemapFiles } from './sitemaps/sitemap-files.js';
import { topicsOf } from './topics.js';
import { workbookChunks } from './workbook/workbook.js';
import { copyWhole, writeWhole } from './write-whole.js';
import { zipChunks } from './zip.js';

type Writer = (result: ResultFile) => Iterable<Buffer>;

function ndjson<Row>(table: Table<Row>): Writer {
  return (result) => ndjsonOf(result, table);
}

function csv(topic: keyof ReturnType<typeof topicsOf>): Writer {
  return (result) => inChunks(topicsOf(result)[topic].csv());
}

function text(write: (result: ResultFile) => string): Writer {
  return (result) => [Buffer.from(write(result))];
}

const WRITERS: Record<OutputName, Writer> = {
  'report.html': (result) => [reportFile(result)],
  'report.xlsx': (result) => workbookChunks(result),
  'summary.md': text(markdownSummary),
  'sitemaps.zip': (result) => zipChunks(sitemapFiles(result)),
  'pages.ndjson': ndjson(PAGES),
  'resources.ndjson': ndjson(RESOURCES),
  'findings.ndjson': ndjson(FINDINGS),
  'skipped.ndjson': ndjson(SKIPPED),
  'fixes.csv': csv('fixes'),
  'pages.csv': csv('pages'),
  'findings.csv': csv('findings'),
  'muted.csv': csv('muted'),
  'links.csv': linksCsv,
  'canonicals.csv': csv('canonicals'),
  'hreflang.csv': csv('hreflang'),
  'changes.ndjson': ndjson(CHANGES),
  'changes.csv': csv('changes'),
  'migration.csv': csv('migration'),
  'records.json': (result) => inChunks(recordsJson(indexabilityRecordsIn(result))),
  'records.csv': (result) => inChunks(recordsCsv(indexabilityRecordsIn(result))),
  'result.sqlite': ({ source }) => chunksOf(source),
  'summary.json': text((result) => `${JSON.stringify(result.summary(), null, 2)}\n`),
};

/** The bytes of one output file. Each chunk must be used up before the next is asked for. */
export function outputChunks(result: ResultFile, name: OutputName): Iterable<Buffer> {
  return WRITERS[name](result);
}

/** Writes one output file to `path`, whose folder must exist. */
export function writeOutputFile(result: ResultFile, name: OutputName, path: string): Promise<void> {
  const { source } = result;
  if (name === 'result.sqlite' && typeof source === 'string') return copyWhole(source, path);
  return writeWhole(path, outputChunks(result, name));
}

async function writeSitemaps(result: ResultFile, archive: string, folder: string): Promise<void> {
  const files = sitemapFiles(result);
  await writeSitemapFolder(files, folder);
  await writeWhole(archive, zipChunks(files));
}

/** Writes every output file into `dir`, and the sitemaps also unpacked. */
export async function writeOutput(result: ResultFile, dir: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  const wanted = outputFilesOf(result.summary());
  for (const file of OUTPUT_FILES) {
    const path = join(dir, file.name);
    // An earlier run's would be taken for this one's.
    if (!wanted.includes(file)) await rm(path, { force: true });
    else if (file.name === 'sitemaps.zip') await writeSitemaps(result, path, join(dir, 'sitemaps'));
    else await writeOutputFile(result, file.name, path);
  }
}

/** The files of an indexability request that was refused, and so has no result. */
export async function writeLoneRecord(record: SummaryRecord, dir: string): Promise<void> {
  await mkdir(dir, { recursive: true });
  // An earlier run's would be taken for this one's.
  for (const name of ['summary.json', 'result.sqlite']) await rm(join(dir, name), { force: true });
  await writeWhole(join(dir, 'records.json'), inChunks(recordsJson([record])));
  await writeWhole(join(dir, 'records.csv'), inChunks(recordsCsv([record])));
}
