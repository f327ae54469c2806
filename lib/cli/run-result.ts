import { isSettled, type RunRecord } from '../crawl/run/record.js';
import { StorageError } from '../platform/format.js';
import type { ResultFile } from '../results/result-file.js';
import { isResultDamage, openResult } from '../service/run-result.js';
import { readRun } from '../service/runs.js';
import { InputError } from '../settings/parse.js';
import { runIdNamed } from './diff/operand.js';
import { commandLine, withPlatform, type CommandOptions } from './session.js';

/** `named` is a run's id, `last` or `previous`. The file is open only until `read` returns. */
export function withRunResult(
  named: string,
  options: CommandOptions,
  read: (result: ResultFile, run: RunRecord) => void,
): Promise<void> {
  return withPlatform(options, async (platform) => {
    const runId = await runIdNamed(platform, named);
    const run = await readRun(platform, runId);
    if (!isSettled(run)) {
      const advice =
        run.state === 'paused' ? ` To go on: ${commandLine(`resume ${runId}`, options)}` : '';
      throw new InputError(`Run ${runId} has no result yet: it is ${run.state}.${advice}`);
    }
    let result: ResultFile | undefined;
    try {
      result = await openResult(platform, run);
      read(result, run);
    } catch (cause) {
      if (!isResultDamage(cause)) throw cause;
      const advice = `To make it again, without a request: ${commandLine(`resume ${runId}`, options)}`;
      throw new StorageError(`The result file of run ${runId} is damaged or missing. ${advice}`, {
        cause,
      });
    } finally {
      result?.close();
    }
  });
}
