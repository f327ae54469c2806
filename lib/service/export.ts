import fs from 'node:fs/promises';
import type { CheckInfo } from '../audit/rows.js';
import type { Platform } from '../platform/ports.js';
import { diagnose, nameDiskFault } from '../platform/store-fault.js';
import type { OutputName } from '../report/output-files.js';
import { writeOutput, writeOutputFile } from '../report/output.js';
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

async function withResult<Value>(
  platform: Platform,
  run: ResultOwner,
  use: (result: ResultFile) => Promise<Value>,
): Promise<Value> {
  const result = ResultFile.open(await resultPathOf(platform, run));
  try {
    return await use(result);
  } finally {
    result.close();
  }
}

/** Writes a settled run's output files into a folder. */
export function exportRun(
  platform: Platform,
  run: ResultOwner,
  dir: string,
): Promise<{ summary: Summary; checks: CheckInfo[] }> {
  return withResult(platform, run, async (result) => {
    await writeOutput(result, dir).catch(nameDiskFault(`The report cannot be written to ${dir}`));
    return { summary: result.summary(), checks: result.checks() };
  });
}

/** Writes one of a settled run's output files to `path`. */
export function exportFile(
  platform: Platform,
  run: ResultOwner,
  name: OutputName,
  path: string,
): Promise<void> {
  return withResult(platform, run, (result) => writeOutputFile(result, name, path));
}
