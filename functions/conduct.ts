import type { Context } from 'aws-lambda';
import { z } from 'zod';
import * as steps from '../lib/service/conduct/steps.js';
import { invoke, logger } from './invocation.js';
import { conductorOn } from './service.js';

const Turn = z.object({ runId: z.string().min(1), execution: z.string().min(1) });
const Cue = z.object({
  // An execution from before the Map waits on `fan-out`, until it goes on in a new one.
  next: z.enum(['crawl', 'fan-out', 'wait', 'analyse']),
  seconds: z.number(),
  until: z.number(),
});
const Task = z.discriminatedUnion('step', [
  z.object({ step: z.literal('fire'), scheduleId: z.string().min(1), dueAt: z.number() }),
  Turn.extend({ step: z.literal('attend'), cue: Cue, token: z.string().min(1) }),
  Turn.extend({ step: z.literal('endRound'), roundId: z.string().min(1) }),
  Turn.extend({ step: z.enum(['notify', 'decide', 'goOn', 'endRun', 'abandon', 'tellOfFailure']) }),
]);

function perform(conductor: steps.Conductor, task: z.output<typeof Task>): Promise<unknown> {
  if (task.step === 'fire') return steps.fire(conductor, task);
  if (task.step === 'attend') return steps.attend(conductor, task, task.cue, task.token);
  if (task.step === 'endRound') return steps.endRound(conductor, task, task.roundId);
  return steps[task.step](conductor, task);
}

/** One task of the state machine in infra/definition.ts. A fault throws, and the machine tries again. */
export function handler(event: unknown, context: Context): Promise<unknown> {
  return invoke(context, { isFromQueue: false }, async (platform) => {
    const task = Task.parse(event);
    logger.appendKeys('runId' in task ? { runId: task.runId } : { scheduleId: task.scheduleId });
    const result = (await perform(conductorOn(platform), task)) ?? {};
    logger.info('Step done', { step: task.step, ...result });
    return result;
  });
}
