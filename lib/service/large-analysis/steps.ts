import { LinksDoNotFit } from '../../audit/audit.js';
import type { RunRecord } from '../../crawl/run/record.js';
import type { Platform } from '../../platform/ports.js';
import type { RunInfo } from '../../results/summary.js';
import type { Step } from '../analysis-step.js';
import { beginDraft, finishDraft } from './halves.js';
import { InterimLost } from './interim.js';
import { NOTHING_READ, readOn } from './reading.js';

/** A store that keeps losing what is written must not keep an analysis going for ever. */
const MOST_RESTARTS = 2;

export type Progress = Pick<RunRecord, 'reading' | 'draft'>;

async function nextPart(
  platform: Platform,
  run: RunRecord,
  info: () => RunInfo,
  step: Step,
): Promise<Progress> {
  const { reading, draft } = run;
  if (reading?.isDone !== true) return { reading: await readOn(platform, run, step) };
  const owesLinks = draft?.owesLinks;
  if (draft === undefined || owesLinks === undefined)
    return { reading, draft: await beginDraft(platform, run, info, step) };
  const owing = { ...run, reading, draft: { ...draft, owesLinks } };
  return { reading, draft: await finishDraft(platform, owing, step) };
}

/** One step towards a large run's whole result file. If what an earlier one left is lost, it starts again. */
export async function advanceLarge(
  platform: Platform,
  run: RunRecord,
  info: () => RunInfo,
  step: Step,
): Promise<Progress> {
  try {
    return await nextPart(platform, run, info, step);
  } catch (error) {
    const { restarts } = run.reading ?? NOTHING_READ;
    const isLost = error instanceof InterimLost || error instanceof LinksDoNotFit;
    if (!isLost || restarts >= MOST_RESTARTS) throw error;
    return { reading: { ...NOTHING_READ, restarts: restarts + 1 } };
  }
}
