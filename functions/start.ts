import type { Context } from 'aws-lambda';
import { oneWorkerReason } from '../lib/crawl/cluster/sizing.js';
import type { RunRecord } from '../lib/crawl/run/record.js';
import type { StartCheck } from '../lib/crawl/start/start-verdict.js';
import type { Platform } from '../lib/platform/ports.js';
import { extendRun } from '../lib/service/extend.js';
import { publishedPrefixOf } from '../lib/service/published-files.js';
import { startRun } from '../lib/service/start.js';
import { parseExtensionWithin, parseSettingsWithin } from '../lib/settings/deployment.js';
import { InputError } from '../lib/settings/parse.js';
import { deployment, invoke, logger } from './invocation.js';
import { web } from './web.js';

export type StartReply =
  | { runId: string; state: string; startChecks: StartCheck[]; output: string; note?: string }
  | { error: string };

const STORE_MS = 15_000;

function begin(
  platform: Platform,
  event: unknown,
  context: Context,
  checks: StartCheck[],
): Promise<RunRecord> {
  const { limits } = deployment;
  const extension = parseExtensionWithin(limits, event);
  if (extension !== null) return extendRun({ platform, web }, extension.runId, extension.changes);
  return startRun({ platform, web }, parseSettingsWithin(limits, event), {
    allowPrivate: limits.allowPrivate,
    signal: AbortSignal.timeout(Math.max(0, context.getRemainingTimeInMillis() - STORE_MS)),
    onCheck: (check) => checks.push(check),
  });
}

/** Takes settings, such as `{"startUrls": ["example.com"]}`, or `{"extend": "RUN"}`. */
export function handler(event: unknown, context: Context): Promise<StartReply> {
  return invoke(context, { isFromQueue: false }, async (platform) => {
    const startChecks: StartCheck[] = [];
    try {
      const run = await begin(platform, event, context, startChecks);
      const { runId, state } = run;
      const reason = oneWorkerReason(run, platform);
      logger.info('Run started', { runId, state });
      return {
        runId,
        state,
        startChecks,
        output: `s3://${deployment.bucket}/${publishedPrefixOf(runId)}`,
        ...(reason !== null && { note: `It stays on one worker, because ${reason}.` }),
      };
    } catch (error) {
      // A caller's mistake is an answer, not a fault that should ring the operator's alarm.
      if (error instanceof InputError) return { error: error.message };
      throw error;
    }
  });
}
