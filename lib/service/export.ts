import fs from 'node:fs/promises';
import type { CheckInfo } from '../audit/rows.js';
import type { Platform } from '../platform/ports.js';
import { diagnose, nameDiskFault } from '../platform/store-fault.js';
import { writeOutput } from '../report/output.js';
import { ResultFile } from '../results/result-file.js';
import type { Summary } from '../results/summary.js';
import { InputError } from '../settings/parse.js';
import { resultPathOf, type ResultOwner } from './run-result.js';

/** Called before a crawl, so that hours of it do not end at a folder that cannot be written. */
export async function prepareOutput(dir: string): Promise<void> {
  try {
    await fs.mkdir(dir, { recursive: true });
    await fs.access(dir, fs.constants.W_OK);
  } catch (cause) {
    const reason = diagnose(cause)?.reason ?? (cause as Error).message;
    throw new InputError(`The report cannot be written to ${dir}: ${reason}`, { cause });
  }
}

/** Writes a settled run's output files into a folder. */
export async function exportRun(
  platform: Platform,
  run: ResultOwner,
  dir: string,
): Promise<{ summary: Summary; checks: CheckInfo[] }> {
  const result = ResultFile.open(await resultPathOf(platform, run));
  try {
    await writeOutput(result, dir).catch(nameDiskFault(`The report cannot be written to ${dir}`));
    return { summary: result.summary(), checks: result.checks() };
  } finally {
    result.close();
  }
}
