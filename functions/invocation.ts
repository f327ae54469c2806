import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import type { Context } from 'aws-lambda';
import { z } from 'zod';
import { METRICS } from '../lib/platform/aws/layout.js';
import { AwsDeployment, type Opening } from '../lib/platform/aws/platform.js';
import type { Platform } from '../lib/platform/ports.js';

// After a crash or a time-out Lambda starts the code anew, but leaves /tmp as it was.
if (process.env.LAMBDA_TASK_ROOT !== undefined) {
  for (const name of fs.readdirSync(tmpdir()).filter((name) => name.startsWith('legwork-'))) {
    fs.rmSync(path.join(tmpdir(), name), { recursive: true, force: true });
  }
}

export const deployment = new AwsDeployment(process.env);
export const logger = new Logger();
// The run id is no dimension: each value of one is a custom metric with a monthly price.
const metrics = new Metrics({ namespace: METRICS.namespace });

// Exactly one record: a second leg would not fit in the same invocation.
const QueueEvent = z.object({ Records: z.tuple([z.object({ body: z.string() })]) });
const RunMessage = z.object({ runId: z.string().min(1) });

/** Written at once, as the invocation may not live to its end. */
export function count(metric: Exclude<keyof typeof METRICS, 'namespace'>, amount = 1): void {
  metrics.addMetric(METRICS[metric], MetricUnit.Count, amount).publishStoredMetrics();
}

export async function invoke<Result>(
  context: Context,
  opening: Pick<Opening, 'isFromQueue' | 'keptResults' | 'remoteDatabases'>,
  work: (platform: Platform) => Promise<Result>,
): Promise<Result> {
  logger.addContext(context);
  const platform = deployment.open({
    memoryMb: Number(context.memoryLimitInMB),
    deadline: Date.now() + context.getRemainingTimeInMillis(),
    ...opening,
  });
  try {
    return await work(platform);
  } catch (error) {
    logger.error('The invocation failed', error as Error);
    throw error;
  } finally {
    platform.close();
    logger.resetKeys();
  }
}

/** For chores that go on after a fault. Throwing at the end rings the function's alarm. */
export function throwIfAny(errors: readonly Error[]): void {
  for (const error of errors) logger.error(error.message, error);
  if (errors.length > 0) throw new Error(`${errors.length} of the chores failed.`);
}

/** A fault throws, so that the queue delivers the message again. */
export function onRunMessage(
  work: (platform: Platform, runId: string, context: Context) => Promise<void>,
) {
  return (event: unknown, context: Context): Promise<void> =>
    invoke(context, { isFromQueue: true }, (platform) => {
      const [{ body }] = QueueEvent.parse(event).Records;
      const { runId } = RunMessage.parse(JSON.parse(body));
      logger.appendKeys({ runId });
      return work(platform, runId, context);
    });
}
