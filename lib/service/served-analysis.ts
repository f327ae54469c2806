import type { Platform } from '../platform/ports.js';
import { runAnalysis } from './analysis.js';
import { runOwedConnectors } from './connectors/run.js';
import { runErrand } from './run-errands.js';

/** The step `analysis` of a run for which no command waits. */
export async function analyseServedRun(platform: Platform, runId: string): Promise<void> {
  const { kind } = await runAnalysis(platform, runId, { publish: true });
  if (kind === 'not-claimed') await runErrand(platform, runId);
  await runOwedConnectors(platform, runId);
}
