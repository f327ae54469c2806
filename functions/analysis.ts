import { growSlowlyOnceLarge } from '../lib/platform/heap.js';
import { runAnalysis, STEP_MS } from '../lib/service/analysis.js';
import { summon } from '../lib/service/conduct/baton.js';
import { runOwedConnectors } from '../lib/service/connectors/run.js';
import { runErrand } from '../lib/service/run-errands.js';
import { executions } from './executions.js';
import { count, logger, onRunMessage } from './invocation.js';

growSlowlyOnceLarge();

export const handler = onRunMessage(async (platform, runId) => {
  const outcome = await runAnalysis(platform, runId, { publish: true, stepMs: STEP_MS });
  const ending = outcome.kind === 'settled' ? outcome.run.ending : null;
  logger.info('Analysis ended', { outcome: outcome.kind, ...ending });
  if (outcome.kind === 'handed-on') return;
  if (outcome.kind === 'not-claimed') await runErrand(platform, runId);
  // Counted here because every ending passes through analysis, and is settled exactly once.
  if (ending?.state === 'dead' || (outcome.kind === 'settled' && outcome.run.resultKey === null))
    count('deaths');
  if (outcome.kind === 'settled' && outcome.run.isServed)
    await summon({ platform, executions }, runId);
  if (outcome.kind !== 'settled' || outcome.run.project !== null)
    await runOwedConnectors(platform, runId);
});
