// A large result file is written in two steps: what needs the pages in memory, and then the rest.
import type { LinkNumbers } from '../../audit/link-list.js';
import { digestsOf } from '../../changes/setting-digests.js';
import { storeSettingDigests } from '../../changes/store.js';
import type { Digest, Draft, Reading, RunRecord } from '../../crawl/run/record.js';
import type { Platform } from '../../platform/ports.js';
import type { RunInfo } from '../../results/summary.js';
import { beginResultFile, finishResultFile } from '../../results/write.js';
import { copyTo } from '../../sqlite/source.js';
import type { Step } from '../analysis-step.js';
import { auditOf } from '../audit-of.js';
import { baselineOf } from '../comparison-at-analysis.js';
import { digestOf } from '../digest.js';
import { contextOf, storeStatuses } from '../draft.js';
import { databaseAt, isResultDamage } from '../run-result.js';
import { Interim, InterimLost } from './interim.js';
import { linksRead } from './reading.js';

/** Runs the checks, and stores all tables but the links. */
export async function beginDraft(
  platform: Platform,
  run: RunRecord,
  info: () => RunInfo,
  { owner, resultKey }: Step,
): Promise<Draft> {
  const interim = new Interim(platform.blobs, run.runId);
  const baseline = await baselineOf(platform, run);
  const audit = await auditOf(platform, run, contextOf(baseline));
  let digest: Digest | undefined;
  await platform.blobs.putFile(resultKey, (path) => {
    digest = digestOf(beginResultFile(path, info(), audit));
  });
  const owesLinks = interim.keyOf(owner, 'numbers');
  await interim.putData(owesLinks, audit.links().numbers);
  return { resultKey, digest, owesLinks, owesComparison: baseline !== null, published: [] };
}

/** Stores a copy of the draft that has the links and the indexes. */
export async function finishDraft(
  platform: Platform,
  run: RunRecord & { reading: Reading; draft: Draft & { owesLinks: string } },
  { resultKey }: Step,
): Promise<Draft> {
  const { owesLinks, ...draft } = run.draft;
  const interim = new Interim(platform.blobs, run.runId);
  const numbers = await interim.getData<LinkNumbers>(owesLinks);
  const links = await linksRead(interim, run.reading);
  const source = await databaseAt(platform, draft.resultKey);
  if (source === null || links === undefined)
    throw new InterimLost(`${draft.resultKey} is missing.`);
  const finish = (path: string) => {
    copyTo(path, source);
    finishResultFile(path, { graph: links.graph, numbers });
    storeSettingDigests(path, digestsOf(run.settings));
  };
  await platform.blobs.putFile(resultKey, finish).catch((cause: unknown) => {
    if (!isResultDamage(cause)) throw cause;
    throw new InterimLost(`${draft.resultKey} cannot be read.`, { cause });
  });
  await storeStatuses(platform, run.runId, resultKey);
  return { ...draft, resultKey };
}
