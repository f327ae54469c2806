// Reading the journal is half of a large analysis, and most of that goes to links. So steps of their
// own build the link graph, and store the rest of each page apart for the checks.
import { AuditBuilder, type SavedLinks } from '../../audit/audit.js';
import type { Reading, RunRecord } from '../../crawl/run/record.js';
import type { PageVisit } from '../../facts/crawl.js';
import type { Platform } from '../../platform/ports.js';
import type { Step } from '../analysis-step.js';
import { openStoredCrawl } from '../stored-crawl.js';
import { Interim } from './interim.js';

const PART_CHARACTERS = 8_000_000;
const NEWLINE = 0x0a;

export const NOTHING_READ: Reading = {
  deltas: 0,
  isDone: false,
  linksKey: null,
  pages: [],
  restarts: 0,
};

function withoutLinks(visit: PageVisit): PageVisit {
  const { document } = visit;
  if (document === null) return visit;
  const html = document.html && { ...document.html, ids: [] };
  const rest = { linkTargets: [], links: [], resources: [], html, body: undefined };
  return { ...visit, document: { ...document, ...rest } };
}

export async function linksRead(
  interim: Interim,
  { linksKey }: Reading,
): Promise<SavedLinks | undefined> {
  return linksKey === null ? undefined : interim.getData<SavedLinks>(linksKey);
}

/** Reads one more delta at least, and others until the step's time is over. */
export async function readOn(
  platform: Platform,
  run: RunRecord,
  { owner, ms }: Pick<Step, 'owner' | 'ms'>,
): Promise<Reading> {
  const { reading = NOTHING_READ } = run;
  const interim = new Interim(platform.blobs, run.runId);
  const { outline, visitsByDelta } = await openStoredCrawl(platform, run);
  const builder = new AuditBuilder(outline, run.settings, {}, await linksRead(interim, reading));
  // Counted from here, or a long set-up would leave each step a single delta.
  const lateAt = platform.clock.now() + ms;
  let [deltas, isDone, count, part] = [reading.deltas, true, 0, ''];
  const storePart = async () => {
    if (part !== '') await interim.put(interim.keyOf(owner, count++), part);
    part = '';
  };
  for await (const visits of visitsByDelta(deltas)) {
    if (deltas > reading.deltas && platform.clock.now() >= lateAt) {
      isDone = false;
      break;
    }
    for (const visit of visits) {
      if (builder.addLinks(visit)) part += `${JSON.stringify(withoutLinks(visit))}\n`;
    }
    deltas += 1;
    if (part.length >= PART_CHARACTERS) await storePart();
  }
  await storePart();
  const linksKey = interim.keyOf(owner, 'links');
  await interim.putData(linksKey, builder.saveLinks());
  return { ...reading, deltas, isDone, linksKey, pages: [...reading.pages, { owner, count }] };
}

function* visitsIn(lines: Buffer): Generator<PageVisit> {
  for (let start = 0, end; (end = lines.indexOf(NEWLINE, start)) !== -1; start = end + 1)
    yield JSON.parse(lines.toString(undefined, start, end)) as PageVisit;
}

/** Each page without its links, part by part. */
export async function* pagesRead(
  interim: Interim,
  { pages }: Reading,
): AsyncGenerator<Iterable<PageVisit>> {
  for (const { owner, count } of pages) {
    for (let index = 0; index < count; index++)
      yield interim.get(interim.keyOf(owner, index), visitsIn);
  }
}
