// The state machine, in the Amazon States Language. Its tasks are lib/service/conduct/steps.ts.
// Its state is a run's id, a count and the last cue: errors and all other results are dropped.

export const CONDUCT_SECONDS = 300;
/** Keeps an execution under 25,000 events and under a year, however often its steps are retried. */
const ROUNDS = 20;
/** A fan-out to 32 workers has many more events than a wait. */
const ROUNDS_A_FAN_OUT = 3;

const THROTTLED = {
  ErrorEquals: ['Lambda.TooManyRequestsException'],
  IntervalSeconds: 2,
  BackoffRate: 2,
  MaxDelaySeconds: 120,
  MaxAttempts: 20,
  JitterStrategy: 'FULL',
};
/** Four minutes in all. */
const PATIENT = { IntervalSeconds: 2, BackoffRate: 3, MaxAttempts: 5 };
const TURN = { 'runId.$': '$.runId', 'execution.$': '$$.Execution.Name' };

const on = (error: string, Next: string) => ({ ErrorEquals: [error], ResultPath: null, Next });
const cued = (next: string, Next: string) => ({ Variable: '$.cue.next', StringEquals: next, Next });

const count = (rounds: number) => ({
  Type: 'Pass',
  Parameters: { 'runId.$': '$.runId', 'round.$': `States.MathAdd($.round, ${rounds})` },
  Next: 'Decide',
});

export interface Deployed {
  /** By ARN. */
  functions: { steps: string; worker: string; render?: string };
  workerSeconds: number;
  partition: string;
}

/** One iteration of the Map. It never fails: what a slice leaves undone stays in the frontier. */
function sliceProcessor({ functions: { worker, render }, workerSeconds }: Deployed): object {
  const crawl = (Resource: string) => ({
    Type: 'Task',
    Resource,
    Parameters: { 'runId.$': '$.runId', 'roundId.$': '$.round.id', 'slice.$': '$.slice' },
    ResultPath: null,
    TimeoutSeconds: workerSeconds + 30,
    // Here, as a Retry of the Map would repeat every slice. Isolating a page that kills takes several.
    Retry: [
      { ...THROTTLED, MaxAttempts: 6 },
      { ErrorEquals: ['States.ALL'], IntervalSeconds: 1, BackoffRate: 1.2, MaxAttempts: 12 },
    ],
    Catch: [on('States.ALL', 'Left to a leg')],
    End: true,
  });
  const plain = { 'Crawl a slice': crawl(worker), 'Left to a leg': { Type: 'Succeed' } };
  const ProcessorConfig = { Mode: 'INLINE' };
  if (render === undefined) return { ProcessorConfig, StartAt: 'Crawl a slice', States: plain };
  const States = {
    'Rendered?': {
      Type: 'Choice',
      Choices: [{ Variable: '$.round.isRendered', BooleanEquals: true, Next: 'Render a slice' }],
      Default: 'Crawl a slice',
    },
    'Render a slice': crawl(render),
    ...plain,
  };
  return { ProcessorConfig, StartAt: 'Rendered?', States };
}

export function definitionOf(deployed: Deployed): object {
  const { functions, partition } = deployed;
  const functionArn = functions.steps;
  const task = (step: string, Next: string, onFailure: string, more = {}) => ({
    Type: 'Task',
    Resource: functionArn,
    Parameters: { step, ...TURN },
    ResultPath: null,
    TimeoutSeconds: CONDUCT_SECONDS + 30,
    Retry: [THROTTLED, { ErrorEquals: ['States.ALL'], ...PATIENT }],
    Catch: [on('States.ALL', onFailure)],
    Next,
    ...more,
  });
  /** No function runs meanwhile. A leg, an analysis or a caller ends it by its token. */
  const wait = (Next: string, onFailure: string) => ({
    Type: 'Task',
    Resource: `arn:${partition}:states:::lambda:invoke.waitForTaskToken`,
    Parameters: {
      FunctionName: functionArn,
      Payload: { step: 'attend', ...TURN, 'cue.$': '$.cue', 'token.$': '$$.Task.Token' },
    },
    ResultPath: null,
    TimeoutSecondsPath: '$.cue.seconds',
    Retry: [THROTTLED, { ErrorEquals: ['States.TaskFailed'], ...PATIENT }],
    Catch: [on('States.Timeout', Next), on('States.ALL', onFailure)],
    Next,
  });

  const States = {
    'Scheduled?': {
      Type: 'Choice',
      Choices: [{ Variable: '$.scheduleId', IsPresent: true, Next: 'Start the run' }],
      Default: 'Begin',
    },
    // There is no run to end yet. The sweep fires the schedule again, and tells its owner if that keeps failing.
    'Start the run': task('fire', 'Started?', 'Failed', {
      Parameters: { step: 'fire', 'scheduleId.$': '$.scheduleId', 'dueAt.$': '$.dueAt' },
      ResultPath: '$',
    }),
    'Started?': {
      Type: 'Choice',
      Choices: [{ Variable: '$.runId', IsNull: true, Next: 'Done' }],
      Default: 'Begin',
    },
    Begin: { Type: 'Pass', Parameters: { 'runId.$': '$.runId', round: 0 }, Next: 'Announce' },
    // A mail must not hold the crawl up. The sweep sends what is still owed.
    Announce: task('notify', 'Decide', 'Decide', {
      Retry: [{ ErrorEquals: ['States.ALL'], IntervalSeconds: 2, MaxAttempts: 1 }],
    }),

    Decide: task('decide', 'What next?', 'End the run', { ResultPath: '$.cue' }),
    'What next?': {
      Type: 'Choice',
      Choices: [
        cued('alert', 'Alert'),
        cued('leave', 'Done'),
        { Variable: '$.round', NumericGreaterThanEquals: ROUNDS, Next: 'Go on in a new execution' },
        cued('crawl', 'Crawl a chain'),
        cued('fan-out', 'Fan out'),
        cued('analyse', 'Analyse and compare'),
      ],
      Default: 'Wait for a window or a resume',
    },
    'Crawl a chain': wait('Count', 'End the run'),
    'Wait for a window or a resume': wait('Count', 'End the run'),
    'Analyse and compare': wait('Count', 'End the run'),
    Count: count(1),
    'Fan out': {
      Type: 'Map',
      ItemsPath: '$.cue.round.slices',
      ItemSelector: {
        'runId.$': '$.runId',
        'round.$': '$.cue.round',
        'slice.$': '$$.Map.Item.Value',
      },
      ItemProcessor: sliceProcessor(deployed),
      ResultPath: null,
      Catch: [on('States.ALL', 'End the round')],
      Next: 'End the round',
    },
    'End the round': task('endRound', 'Count a fan-out', 'End the run', {
      Parameters: { step: 'endRound', ...TURN, 'roundId.$': '$.cue.round.id' },
    }),
    'Count a fan-out': count(ROUNDS_A_FAN_OUT),
    'Go on in a new execution': task('goOn', 'Done', 'End the run'),
    Alert: task('notify', 'Done', 'Left to the sweep'),
    'Left to the sweep': { Type: 'Succeed' },
    Done: { Type: 'Succeed' },

    'End the run': task('endRun', 'Report?', 'Tell the owner', { ResultPath: '$.cue' }),
    'Report?': {
      Type: 'Choice',
      Choices: [cued('analyse', 'Report what there is')],
      Default: 'Tell the owner',
    },
    'Report what there is': wait('Tell the owner', 'End without a report'),
    'End without a report': task('abandon', 'Tell the owner', 'Tell the owner'),
    'Tell the owner': task('tellOfFailure', 'Failed', 'Failed'),
    Failed: { Type: 'Fail', Error: 'Legwork.StepFailed', Cause: 'A step failed at every try.' },
  };
  return { Comment: 'Legwork: drives one run', StartAt: 'Scheduled?', States };
}
