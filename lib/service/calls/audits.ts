import { isSettled, type RunRecord } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import { sleep } from '../../platform/time.js';
import type { SettingsInput } from '../../settings/settings.js';
import { assertMayWrite, type Call } from '../accounts/caller.js';
import { holdCredit } from '../accounts/credits.js';
import { analyseAgain } from '../analyse-again.js';
import { deleteSettledRun } from '../projects/deletion.js';
import { areTooLargeForARequest, sendOnErrand } from '../errands.js';
import { Refusal } from '../refusal.js';
import { restoreRun } from '../retention/archive.js';
import { runEntries } from '../run-index.js';
import { resumeRun, stopRun, type Amendments } from '../runs.js';
import { asSeenBy, ownProject, ownRun, visibleProjects } from './access.js';
import { pageOf, type Paged, type PageRequest } from './paging.js';

const POLL_MS = 250;
const UNINDEXED = 'unindexed.';

/** Runs that are in no index come after all others. */
export function isUnindexed(position?: string): boolean {
  return position?.startsWith(UNINDEXED) ?? false;
}

/** The newest first. */
export async function* auditsAfter(call: Call, asked: string | undefined, after?: string) {
  const { platform, caller } = call;
  const wanted = asked ?? caller.projectId;
  const project = wanted === null ? null : await ownProject(call, wanted);
  const projects = await visibleProjects(call);
  const list = project === null ? { account: caller.account } : { projectId: project.id };

  async function* entries() {
    const unindexed = (project?.runIds ?? []).map((runId) => ({
      runId,
      position: UNINDEXED + runId,
    }));
    if (!isUnindexed(after)) yield* runEntries(platform.records, list, after);
    yield* unindexed.slice(unindexed.findIndex(({ position }) => position === after) + 1);
  }
  for await (const { runId, position } of entries()) {
    const item = asSeenBy(call, projects, await new RunStore(platform, runId).read());
    if (item !== null) yield { position, item };
  }
}

export function listAudits(
  call: Call,
  { project, ...page }: PageRequest & { project?: string },
): Promise<Paged<RunRecord>> {
  return pageOf(['audits', call.caller.account, project], page, (after) =>
    auditsAfter(call, project, after),
  );
}

/** Returns when the run has ended or is paused, or when the time is up. */
export async function waitForAudit(
  call: Call,
  runId: string,
  { ms, signal, onLook }: { ms: number; signal?: AbortSignal; onLook?: (run: RunRecord) => void },
): Promise<RunRecord> {
  const { clock } = call.platform;
  const until = clock.now() + ms;
  for (let pauseMs = POLL_MS; ; pauseMs = Math.min(4 * POLL_MS, 1.5 * pauseMs)) {
    const run = await ownRun(call, runId);
    const leftMs = until - clock.now();
    if (isSettled(run) || run.state === 'paused' || leftMs <= 0 || signal?.aborted) return run;
    onLook?.(run);
    await sleep(clock, Math.min(pauseMs, leftMs), signal);
  }
}

/** From here on the server drives the run, also one that the command line began. */
async function steer(
  call: Call,
  runId: string,
  act: (run: RunRecord) => Promise<unknown>,
): Promise<RunRecord> {
  assertMayWrite(call.caller);
  const run = await ownRun(call, runId);
  if (!run.isServed) await new RunStore(call.platform, runId).apply({ type: 'serve' });
  await act(run);
  return ownRun(call, runId);
}

function tooLate({ runId, state }: RunRecord, toBe: string): Refusal {
  return new Refusal('conflict', `Run ${runId} is ${state}, so it cannot be ${toBe}.`);
}

/** A leg obeys at its next checkpoint. Asking again changes nothing. */
export function stopAudit(call: Call, runId: string, request: 'pause' | 'cancel') {
  return steer(call, runId, async (run) => {
    const isCancelled = run.request === 'cancel' || run.ending?.state === 'cancelled';
    if (request === 'cancel' && isCancelled) return;
    if (run.ending !== null || isCancelled) {
      throw tooLate(run, request === 'pause' ? 'paused' : 'cancelled');
    }
    await stopRun(call.platform, runId, request);
  });
}

/** Also tries again an analysis that kept failing. */
export function resumeAudit(call: Call, runId: string, changes: Amendments = {}) {
  const { platform, caller } = call;
  return steer(call, runId, async (run) => {
    if (isSettled(run) && run.resultKey !== null) throw tooLate(run, 'resumed');
    // As a failure it was free.
    if (isSettled(run) && run.startedBy) await holdCredit(platform, caller.account, runId);
    return resumeRun(platform, runId, changes);
  });
}

/** Free, as it makes no request. */
export function analyseAuditAgain(call: Call, runId: string, changes: SettingsInput) {
  return steer(call, runId, (run) => {
    if (isSettled(run) && run.resultKey === null) throw tooLate(run, 'analysed again; resume it');
    return analyseAgain(call.platform, runId, changes);
  });
}

/** Brings an archived run's detail back for 30 days. Asking again changes nothing. */
export function restoreAudit(call: Call, runId: string) {
  return steer(call, runId, async (run) => {
    if (run.archivedAt !== undefined && areTooLargeForARequest(run)) {
      throw await sendOnErrand(call.platform, runId, { kind: 'restore' });
    }
    return restoreRun(call.platform, runId);
  });
}

export async function deleteAudit(call: Call, runId: string): Promise<void> {
  assertMayWrite(call.caller);
  const run = await ownRun(call, runId);
  if (!isSettled(run)) throw tooLate(run, 'deleted; cancel it first');
  await deleteSettledRun(call.platform, run);
}
