import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { analyseServedRun } from '../service/served-analysis.js';
import { withdrawAfter } from '../service/faults.js';
import { withPlatform, type CommandOptions } from './session.js';

/**
 * Runs this same command once more. Unlike a thread, a process that runs out of memory takes
 * nothing with it, and its lease lapses as soon as it is gone.
 */
export async function analyseInOwnProcess(dataDir: string, runId: string): Promise<void> {
  const command = [...process.execArgv, process.argv[1] ?? ''];
  const child = spawn(process.execPath, [...command, 'analyse-served', runId, '--data', dataDir], {
    stdio: ['ignore', 'ignore', 'pipe'],
    // Ctrl-C is for the server, which waits for its analyses.
    detached: true,
    windowsHide: true,
  });
  const [told] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (child.exitCode === 0) return;
  if (child.signalCode === null) throw new Error(told.replace(/^legwork: /, '').trim());
  const cause = told.includes('out of memory') ? 'ran out of memory' : `got ${child.signalCode}`;
  throw new Error(`The process that analysed it ${cause}.`);
}

/** What that process does. */
export function analyseServed(runId: string, options: CommandOptions): Promise<void> {
  return withPlatform(options, (platform) =>
    analyseServedRun(platform, runId).catch(async (error: unknown) => {
      await withdrawAfter(platform, runId, error);
      throw error;
    }),
  );
}
