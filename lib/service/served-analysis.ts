import type { Platform } from '../platform/ports.js';
import { runAnalysis } from './analysis.js';
import { runOwedConnectors } from './connectors/run.js';

/** The step `analysis` of a run for which no command waits. */
export async function analyseServedRun(platform: Platform, runId: string): Promise<void> {
  await runAnalysis(platform, runId, { publish: true });
  await runOwedConnectors(platform, runId);
}
