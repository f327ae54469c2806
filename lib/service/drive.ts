import { runLeg, type Engine, type LegEvent } from '../crawl/leg.js';
import { isSettled, type RunRecord, type WaitReason } from '../crawl/run/record.js';
import { circumstancesOn } from '../crawl/run/store.js';
import { hasLiveLease } from '../crawl/run/transitions.js';
import { sweepRun } from '../crawl/sweep.js';
import type { Platform, RunMessage } from '../platform/ports.js';
import { SECOND, sleep } from '../platform/time.js';
import { InputError } from '../settings/parse.js';
import { runAnalysis } from './analysis.js';
import { runOwedConnectors } from './connectors/run.js';
import { storeFaultIn, withdrawAfter } from './faults.js';
import { nudge, readRun, stopRun } from './runs.js';

const LOOK_EVERY_MS = 5 * SECOND;
/** The stores try each call again. This is for a step that fails all the same. */
const MOST_PASSING_FAULTS = 8;

export type RunProgress =
  LegEvent | { type: 'waiting'; until: number; reason?: WaitReason | null } | { type: 'analysing' };

export interface DriveOptions {
  /** Checkpoints and pauses the run. */
  signal?: AbortSignal;
  onEvent?: (event: RunProgress) => void;
  /** A checkpoint was damaged or missing, and the run goes on without it. */
  onMend?: () => void;
}

/** The receiving end of the queue, which on AWS is Lambda's job. */
export interface Inbox {
  receive(runId: string): RunMessage | undefined;
}

function keepSweeping({ platform }: Engine, runId: string): () => void {
  let cancel: () => void;
  const schedule = () => {
    cancel = platform.clock.after(platform.timing.sweepEveryMs, () => {
      schedule();
      // A store that fails here fails the leg too, which reports it.
      sweepRun(platform, runId).catch(() => undefined);
    });
  };
  schedule();
  return () => cancel();
}

async function act(engine: Engine, { runId, step }: RunMessage, options: DriveOptions) {
  if (step === 'leg') return runLeg(engine, runId, options);
  options.onEvent?.({ type: 'analysing' });
  await runAnalysis(engine.platform, runId);
  return runOwedConnectors(engine.platform, runId);
}

/** Looks up now and then: another terminal may pause the run, and timers stand still while a laptop sleeps. */
async function waitOut(platform: Platform, { runId, dueAt }: RunRecord, signal?: AbortSignal) {
  const { clock } = platform;
  while (dueAt !== null && clock.now() < dueAt && !signal?.aborted) {
    await sleep(clock, Math.min(LOOK_EVERY_MS, dueAt - clock.now()), signal);
    if ((await readRun(platform, runId)).dueAt !== dueAt) return;
  }
}

/** Works through one run's messages in this process, chain after chain, until it ends or pauses. */
export async function driveRun(
  engine: Engine,
  inbox: Inbox,
  runId: string,
  options: DriveOptions = {},
): Promise<RunRecord> {
  const { platform } = engine;
  const { signal, onEvent } = options;
  const stopSweeping = keepSweeping(engine, runId);
  try {
    for (let faults = 0, mends: number | undefined; ;) {
      if (signal?.aborted) return await stopRun(platform, runId, 'pause');
      const run = await readRun(platform, runId);
      if ((run.mends ?? 0) > (mends ?? Infinity)) options.onMend?.();
      mends = run.mends ?? 0;
      const message = inbox.receive(runId);
      if (message !== undefined) {
        await act(engine, message, options).catch(async (error: unknown) => {
          const isFree = await withdrawAfter(platform, runId, error);
          const mayPass = isFree && storeFaultIn(error)?.kind === 'passing';
          if (!mayPass || (faults += 1) > MOST_PASSING_FAULTS) throw error;
        });
        continue;
      }
      if (isSettled(run) || run.state === 'paused') return run;
      if (hasLiveLease(run, circumstancesOn(platform))) {
        throw new InputError(`Another process is working on run ${runId}.`);
      }
      if (run.dueAt !== null && run.dueAt > platform.clock.now()) {
        onEvent?.({ type: 'waiting', until: run.dueAt, reason: run.waitsFor });
        await waitOut(platform, run, signal);
        continue;
      }
      await nudge(platform, run);
    }
  } finally {
    stopSweeping();
  }
}
