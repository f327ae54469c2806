import type { Audit } from '../audit/analysis.js';
import { AuditBuilder, type AuditContext } from '../audit/audit.js';
import { countOf } from '../audit/format.js';
import { Journal } from '../crawl/journal.js';
import type { RunRecord } from '../crawl/run/record.js';
import { isFromEarlierRelease } from '../facts/earlier-release.js';
import type { Platform } from '../platform/ports.js';
import type { Settings } from '../settings/settings.js';
import { Interim } from './large-analysis/interim.js';
import { linksRead, pagesRead } from './large-analysis/reading.js';
import { openStoredCrawl } from './stored-crawl.js';

/** The record keeps only the first row of a migration map. */
async function withWholeMap(
  { blobs }: Platform,
  { runId, settings }: RunRecord,
): Promise<Settings> {
  if (settings.migration.length === 0) return settings;
  const { results } = await new Journal(blobs, runId).firstDelta();
  const list = results.find((result) => result.kind === 'list');
  return { ...settings, migration: list?.migration ?? settings.migration };
}

/** From the journal, or from what the steps that read it have stored. */
async function readPages(platform: Platform, run: RunRecord, context: AuditContext) {
  const interim = new Interim(platform.blobs, run.runId);
  const reading = run.reading?.isDone === true ? run.reading : undefined;
  const { outline, visitsByDelta } = await openStoredCrawl(platform, run);
  const settings = await withWholeMap(platform, run);
  const builder = new AuditBuilder(
    outline,
    settings,
    context,
    reading && (await linksRead(interim, reading)),
  );
  let pagesFromEarlierRelease = 0;
  for await (const visits of reading ? pagesRead(interim, reading) : visitsByDelta(0)) {
    for (const visit of visits) {
      if (reading) builder.addFacts(visit);
      else builder.addPage(visit);
      if (isFromEarlierRelease(visit)) pagesFromEarlierRelease++;
    }
  }
  return { builder, pagesFromEarlierRelease };
}

/** Runs the checks over a run's stored facts, without a request. */
export async function auditOf(
  platform: Platform,
  run: RunRecord,
  context: AuditContext = {},
): Promise<Audit> {
  const { builder, pagesFromEarlierRelease } = await readPages(platform, run, context);
  const audit = builder.finish();
  if (pagesFromEarlierRelease === 0) return audit;
  const note = `An earlier release read ${countOf(pagesFromEarlierRelease, 'page')}, and kept too little for some of today's checks. A new audit makes them all.`;
  const notes = [...audit.overview.notes, note];
  return { ...audit, overview: { ...audit.overview, notes, pagesFromEarlierRelease } };
}
