import { expect, test } from '@jest/globals';
import { LONGEST_WAIT_SECONDS } from '../../lib/service/conduct/cue.js';

/** Scheduled, started, submitted, and how it ended. */
const EVENTS_A_TRY = 4;
const ENTERED_AND_EXITED = 2;
const LAMBDA_SECONDS = 900;
/** The ceiling of the setting `maxWorkers`. */
const MOST_WORKERS = 32;

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const triesOf = ({ Retry = [] }) => 1 + sum(Retry.map(({ MaxAttempts }) => MaxAttempts));
const successorsOf = ({ Next, Default, Choices = [], Catch = [] }) =>
  [Next, Default, ...[...Choices, ...Catch].map((each) => each.Next)].filter(Boolean);

function eventsOf(state) {
  if (state.Type === 'Map')
    return (
      2 * ENTERED_AND_EXITED +
      MOST_WORKERS * (ENTERED_AND_EXITED + dearest(state.ItemProcessor, eventsOf))
    );
  return ENTERED_AND_EXITED + (state.Type === 'Task' ? EVENTS_A_TRY * triesOf(state) : 0);
}

/** A wait's time-out is not retried, so only its last try can take longer than its function. */
function secondsOf(state) {
  if (state.Type === 'Map') return dearest(state.ItemProcessor, secondsOf);
  if (state.Type !== 'Task') return 0;
  const pauses = state.Retry.flatMap((retry) => {
    const { IntervalSeconds, BackoffRate = 2, MaxDelaySeconds = Infinity, MaxAttempts } = retry;
    const pause = (_, tries) => Math.min(MaxDelaySeconds, IntervalSeconds * BackoffRate ** tries);
    return Array.from({ length: MaxAttempts }, pause);
  });
  const tries = triesOf(state) * (state.TimeoutSeconds ?? LAMBDA_SECONDS);
  return sum(pauses) + tries + (state.TimeoutSecondsPath ? LONGEST_WAIT_SECONDS : 0);
}

/** The cost of the dearest way through the machine, when every retry is used. */
function dearest({ StartAt, States }, costOf) {
  const known = new Map();
  const from = (name, round, depth) => {
    if (depth > 10_000) throw new Error('A loop is not counted.');
    const key = `${name}/${round}`;
    if (known.has(key)) return known.get(key);
    const state = States[name];
    const [, added = 0] =
      /^States.MathAdd\(\$.round, (\d+)\)$/.exec(state.Parameters?.['round.$']) ?? [];
    const exit = state.Choices?.findIndex(
      (choice) => choice.Variable === '$.round' && round >= choice.NumericGreaterThanEquals,
    );
    const ways = successorsOf(exit >= 0 ? { Choices: state.Choices.slice(0, exit + 1) } : state);
    const rest = ways.map((next) => from(next, round + Number(added), depth + 1));
    return known.set(key, costOf(state) + Math.max(0, ...rest)).get(key);
  };
  return from(StartAt, 0, 0);
}

export function definitionTests(definition) {
  const tasks = () => Object.entries(definition().States).filter(([, s]) => s.Type === 'Task');

  test('no execution can reach 25,000 events, or last a year', () => {
    const events = ENTERED_AND_EXITED + dearest(definition(), eventsOf);
    expect(events).toBeGreaterThan(1000);
    expect(events).toBeLessThan(25_000);
    expect(dearest(definition(), secondsOf)).toBeLessThan(365 * 86_400);
  });

  test('every task has a time-out, retries and a way on from any failure', () => {
    for (const [, task] of tasks()) {
      expect(task.TimeoutSeconds ?? task.TimeoutSecondsPath).toBeDefined();
      expect(triesOf(task)).toBeGreaterThan(1);
      expect(task.Catch.at(-1)).toMatchObject({ ErrorEquals: ['States.ALL'], ResultPath: null });
    }
  });

  test('a worker is tried again within its own iteration, which never fails the others', () => {
    const map = definition().States['Fan out'];
    expect(map).toMatchObject({ Type: 'Map', ResultPath: null });
    expect(map).not.toHaveProperty('Retry');
    const { States } = map.ItemProcessor;
    const { Retry, Catch, TimeoutSeconds } = States['Crawl a slice'];
    expect(Retry.at(-1).ErrorEquals).toEqual(['States.ALL']);
    expect(States[Catch.at(-1).Next].Type).toBe('Succeed');
    expect(TimeoutSeconds).toBe(330);
  });

  test('every wait is by token, and is not tried again when it times out', () => {
    const waits = tasks().filter(([, task]) => task.TimeoutSecondsPath);
    expect(waits).toHaveLength(4);
    for (const [, { Resource, Retry }] of waits) {
      expect(Resource).toMatch(/\.waitForTaskToken$/);
      expect(JSON.stringify(Retry)).not.toMatch(/States\.(ALL|Timeout)/);
    }
  });
}
