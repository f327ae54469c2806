import path from 'node:path';
import type { Engine } from '../crawl/leg.js';
import { isSettled, type RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import { renderingWeb } from '../render/rendering-web.js';
import type { LocalPlatform } from '../platform/local/platform.js';
import { outboxRecord } from '../service/alerts/outbox.js';
import { driveRun } from '../service/drive.js';
import { exportRun } from '../service/export.js';
import { isResultDamage } from '../service/run-result.js';
import { stopRun } from '../service/runs.js';
import { InputError } from '../settings/parse.js';
import { readDelivery, saveDelivery, type Delivery } from './delivery.js';
import { deliveryFor, showOutcome, showPaused } from './outcome.js';
import { ProgressView } from './progress.js';
import { rememberRun } from './recent-runs.js';
import { commandLine, type CommandOptions } from './session.js';
import { shellWord, tell } from './terminal.js';
import { collectGarbage } from './tune-v8.js';

export interface Session {
  platform: LocalPlatform;
  signal: AbortSignal;
  options: CommandOptions;
}

/** A result that is damaged is made again from the run's facts. */
async function exportSound(
  engine: Engine & { platform: LocalPlatform },
  run: RunRecord,
  outDir: string,
) {
  const { platform } = engine;
  const { runId, settings } = run;
  collectGarbage();
  try {
    return await exportRun(platform, run, outDir);
  } catch (error) {
    if (!isResultDamage(error)) throw error;
  }
  tell('The result file is damaged or missing, so the run is analysed again.');
  await new RunStore(platform, runId).apply({ type: 'analyse-again', settings });
  return exportRun(platform, await driveRun(engine, platform.queue, runId), outDir);
}

async function driveAndReport(
  { platform, signal, options }: Session,
  runId: string,
  delivery: Delivery,
): Promise<number> {
  const engine = { platform, web: renderingWeb() };
  let run = await driveRun(engine, platform.queue, runId, {
    signal,
    onEvent: new ProgressView().show,
    onMend: () => tell('A checkpoint is damaged or missing. The run goes on without it.'),
  });
  if (!isSettled(run) && options.cannotResume === true) {
    await stopRun(platform, runId, 'cancel');
    run = await driveRun(engine, platform.queue, runId);
  }
  if (!isSettled(run)) {
    const { state, leg: legs, counts } = run;
    return showPaused({ runId, state, legs, pagesCrawled: counts.pagesDone }, options);
  }

  if (run.resultKey === null) await saveDelivery(platform.records, runId, delivery, 'made');
  const { summary } = await exportSound(engine, run, delivery.outDir);
  await saveDelivery(platform.records, runId, delivery, 'made');
  await rememberRun(platform.records, summary);
  return showOutcome(summary, run.settings, delivery, options);
}

async function deliver(session: Session, runId: string): Promise<number> {
  const { platform, signal, options } = session;
  const earlier = await readDelivery(platform.records, runId);
  const delivery = await deliveryFor(earlier, runId, options);
  await saveDelivery(platform.records, runId, delivery, 'owed');
  const notices = (await outboxRecord(platform, runId).read())?.awaits
    ? (await import('./alerts/local.js')).noticesOf(platform, runId, signal)
    : null;
  try {
    return await driveAndReport(session, runId, delivery);
  } finally {
    await notices?.finish(path.resolve(delivery.outDir, 'report.html'));
  }
}

/** Drives the run to its end, writes its files, judges it and sends its alerts. Returns the exit code. */
export function finish(session: Session, runId: string): Promise<number> {
  return deliver(session, runId).catch((error: unknown) => {
    const { options } = session;
    // The folder may not have been stored yet.
    const out = options.out === undefined ? '' : ` --out ${shellWord(options.out)}`;
    if (!(error instanceof InputError) && options.cannotResume !== true)
      tell(`What was checkpointed is kept: ${commandLine(`resume ${runId}${out}`, options)}`);
    throw error;
  });
}
