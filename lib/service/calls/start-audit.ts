import type { RunRecord } from '../../crawl/run/record.js';
import type { StartCheck } from '../../crawl/start/start-verdict.js';
import { SECOND } from '../../platform/time.js';
import { inSettingWords } from '../../settings/advice.js';
import { assertCallersToSet, assertWithinCeilings } from '../../settings/caller-limits.js';
import { InputError, parseInput } from '../../settings/parse.js';
import { SettingsObject } from '../../settings/settings.js';
import { assertMayWrite, type Call } from '../accounts/caller.js';
import { freeCredit, holdCredit } from '../accounts/credits.js';
import { assertCanBeBaseline } from '../baseline.js';
import { newRunId } from '../create-run.js';
import { extendRun, type Extension } from '../extend.js';
import { startOnce, type Idempotency } from '../idempotency.js';
import { planAudit, startPlannedRun, type AuditPlan, type AuditRequest } from '../plan.js';
import type { ListReading } from '../setting-files.js';
import { isProjectId, noSuchProject } from '../projects/projects.js';
import { checkStart } from '../start.js';
import { ownRun, projectAmong, visibleProjects } from './access.js';
import { assertTargetsAllowed } from './targets.js';

/** API Gateway gives a request 30 seconds. */
const CHECK_MS = 26 * SECOND;
/** A start answers soon. A slower site gets its first look from the crawl. */
const FIRST_LOOK_MS = 15 * SECOND;

export interface CallersAudit extends Omit<AuditRequest, 'account' | 'nameOf'> {
  /** The rows of an uploaded list that are no URLs. Its URLs are in `settings.listUrls`. */
  list?: ListReading;
  isSpotCheck?: true;
}

export interface Started {
  run: RunRecord;
  /** The run is that of an earlier, equal request. */
  isRepeat: boolean;
  /** Empty for a repeat. */
  startChecks: StartCheck[];
  /** The project's staging credentials were left out, as the run starts on another origin. */
  withholdsCredentials: boolean;
}

function worded({ problem, ...check }: StartCheck): StartCheck {
  return { ...check, problem: problem && { ...problem, message: inSettingWords(problem.message) } };
}

/** `project` is an id or a name. A key that is limited to a project means that one. */
async function projectNameFor(call: Call, asked: string | undefined) {
  const { projectId } = call.caller;
  const wanted = asked ?? projectId;
  if (wanted === null) return undefined;
  const names = await visibleProjects(call);
  const known = projectAmong(names, wanted);
  // The id of a project that is gone must not become the name of a new one.
  if (known === undefined && (projectId !== null || isProjectId(wanted)))
    throw noSuchProject(wanted, names);
  return known?.name ?? wanted;
}

/** The settings that the caller's audit would have. Makes no request. */
export async function planFor(call: Call, asked: CallersAudit): Promise<AuditPlan> {
  const { platform, limits, caller } = call;
  parseInput(SettingsObject, asked.settings);
  assertCallersToSet(asked.settings);
  const project = await projectNameFor(call, asked.project);
  const plan = await planAudit(platform, { ...asked, account: caller.account, project }, limits);
  assertWithinCeilings(limits, plan.settings);
  return { ...plan, list: asked.list ?? plan.list };
}

export async function onCredit(
  { platform, caller }: Call,
  runId: string,
  start: () => Promise<RunRecord>,
): Promise<RunRecord> {
  await holdCredit(platform, caller.account, runId);
  return start().catch(async (error: unknown) => {
    // After any other error the run may exist. If it does not, the hold lapses.
    if (error instanceof InputError) await freeCredit(platform, caller.account, runId);
    throw error;
  });
}

/** A caller that sees to it itself that a run starts once names the run. */
export type Uniqueness = Idempotency | { runId: string };

export async function startAs(
  { platform, caller }: Call,
  request: unknown,
  idempotency: Uniqueness | undefined,
  start: (runId: string) => Promise<RunRecord>,
): Promise<Pick<Started, 'run' | 'isRepeat'>> {
  assertMayWrite(caller);
  if (idempotency === undefined) {
    return { run: await start(newRunId(platform, platform.clock.now())), isRepeat: false };
  }
  if ('runId' in idempotency) return { run: await start(idempotency.runId), isRepeat: false };
  const scope = [caller.account, caller.projectId];
  return startOnce(platform, { ...idempotency, scope, request }, start);
}

export async function startAudit(
  call: Call,
  asked: CallersAudit,
  idempotency?: Uniqueness,
): Promise<Started> {
  const startChecks: StartCheck[] = [];
  let withholdsCredentials = false;
  const started = await startAs(call, asked, idempotency, async (runId) => {
    const hurry = AbortSignal.timeout(FIRST_LOOK_MS);
    const plan = await planFor(call, asked);
    withholdsCredentials = plan.withholdsCredentials;
    if (asked.baseline !== undefined) assertCanBeBaseline(await ownRun(call, asked.baseline));
    await assertTargetsAllowed(call, plan.settings);
    return onCredit(call, runId, () =>
      startPlannedRun(call, plan, {
        runId,
        hurry,
        allowPrivate: call.limits.allowPrivate,
        onCheck: (check) => startChecks.push(worded(check)),
        startedBy: call.caller.holder,
        isServed: true,
        isSpotCheck: asked.isSpotCheck,
      }),
    );
  });
  return {
    ...started,
    run: await ownRun(call, started.run.runId),
    startChecks,
    withholdsCredentials,
  };
}

/** A new audit, which takes a partial one further. `maxPages` is the ceiling unless given. */
export async function extendAudit(
  call: Call,
  partialId: string,
  asked: Extension,
  idempotency?: Idempotency,
): Promise<Started> {
  const { limits, caller } = call;
  const { maxPages = limits.maxPages, maxLegs = limits.maxLegs, speed } = asked;
  const started = await startAs(call, { partialId, asked }, idempotency, async (runId) => {
    const { settings } = await ownRun(call, partialId);
    assertWithinCeilings(limits, { ...settings, maxPages, maxLegs });
    await assertTargetsAllowed(call, settings);
    const starter = { runId, startedBy: caller.holder, isServed: true } as const;
    return onCredit(call, runId, () =>
      extendRun(call, partialId, { maxPages, maxLegs, speed }, starter),
    );
  });
  const run = await ownRun(call, started.run.runId);
  return { ...started, run, startChecks: [], withholdsCredentials: false };
}

/** The first look that an audit would take, without starting one. A URL that time left no turn for is missing. */
export async function validateStart(call: Call, asked: CallersAudit): Promise<StartCheck[]> {
  assertMayWrite(call.caller);
  const hurry = AbortSignal.timeout(CHECK_MS);
  const { settings } = await planFor(call, asked);
  await assertTargetsAllowed(call, settings);
  const checks: StartCheck[] = [];
  const { allowPrivate } = call.limits;
  await checkStart(call, settings, {
    allowPrivate,
    hurry,
    onCheck: (check) => checks.push(worded(check)),
  });
  return checks;
}
