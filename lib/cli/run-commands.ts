import { isSettled } from '../crawl/run/record.js';
import { renderingWeb } from '../render/rendering-web.js';
import { analyseAgain } from '../service/analyse-again.js';
import { dropImportedBaseline } from '../service/comparison-at-analysis.js';
import { newRunId } from '../service/create-run.js';
import { prepareOutput } from '../service/export.js';
import { extendRun } from '../service/extend.js';
import { planAudit, startPlannedRun } from '../service/plan.js';
import type { AuditPlan, AuditRequest } from '../service/plan.js';
import { newestUnfinishedRun, resumeRun } from '../service/runs.js';
import { analysisChangesFrom, auditRequestFrom, checkedFlags, showPlan } from './audit-request.js';
import { undeliveredRunIds } from './delivery.js';
import { baselineNamed, runIdNamed } from './diff/operand.js';
import { EXIT } from './exit-codes.js';
import { finish, type Session } from './finish.js';
import { untilInterrupted } from './interrupt.js';
import { DEFAULT_OUT_PARENT } from './outcome.js';
import { showStartCheck } from './progress.js';
import { lastPartialRunId } from './recent-runs.js';
import { withPlatform, type CommandOptions } from './session.js';
import { sourceOf } from './source-name.js';
import { clearStatusLine, tell } from './terminal.js';
import { tuneV8 } from './tune-v8.js';

function inSession(options: CommandOptions, work: (session: Session) => Promise<number>) {
  tuneV8();
  return withPlatform(options, (platform) =>
    untilInterrupted((signal) => work({ platform, signal, options })),
  ).finally(clearStatusLine);
}

function showProjectUse({ request, project, given }: AuditPlan): void {
  if (request.project === undefined) return;
  if (project === null || request.save) {
    tell(`Project ${request.project}: these settings are saved for its later runs.`);
    return;
  }
  const saved = new Map(Object.entries(project.settings));
  const differs = ([key, value]: [string, unknown]) =>
    // Sealed secrets cannot be compared.
    key !== 'staging' &&
    key !== 'proxy' &&
    JSON.stringify(value) !== JSON.stringify(saved.get(key));
  const changed = Object.entries(given).filter(differs);
  if (changed.length === 0) return;
  const names = changed.map(([key]) => key).join(', ');
  tell(`Project ${project.name}: ${names} changed for this run only; --save keeps changes.`);
}

/** Null when the user stopped it first. */
async function startAudit(
  { platform, signal, options }: Session,
  request: AuditRequest,
  runId: string,
) {
  const { baseline: named } = options;
  const baseline = named === undefined ? undefined : await baselineNamed(platform, named, runId);
  const plan = await planAudit(platform, { ...request, baseline });
  showPlan(plan);
  const { maxDepth, migration } = plan.settings;
  if (maxDepth === 'given' && plan.given.maxDepth === undefined && migration.length === 0) {
    tell('With no start URL, only the URLs given are crawled; --max-depth all follows links.');
  }
  await prepareOutput(options.out ?? DEFAULT_OUT_PARENT);
  const checking = { allowPrivate: true, signal, onCheck: showStartCheck, runId };
  const run = await startPlannedRun({ platform, web: renderingWeb() }, plan, checking).catch(
    (error: unknown) => {
      if (signal.aborted) return null;
      throw error;
    },
  );
  if (run !== null) showProjectUse(plan);
  return run;
}

export function runAudit(request: AuditRequest, options: CommandOptions): Promise<number> {
  return inSession(options, async (session) => {
    const { platform } = session;
    const runId = newRunId(platform, platform.clock.now());
    const run = await startAudit(session, request, runId).finally(async () => {
      if (options.baseline !== undefined) await dropImportedBaseline(platform, runId);
    });
    if (run === null) {
      tell('Stopped before the run began.');
      return EXIT.interrupted;
    }
    tell(`Run ${runId}`);
    return finish(session, runId);
  });
}

export async function audit(startUrls: string[], options: CommandOptions): Promise<number> {
  return runAudit(await auditRequestFrom(startUrls, options), options);
}

export function resume(named: string | undefined, options: CommandOptions): Promise<number> {
  const { exclude, speed } = checkedFlags(options);
  const changes = exclude === undefined && speed === undefined ? undefined : { exclude, speed };
  return inSession(options, async (session) => {
    const { platform } = session;
    const newest = async () =>
      newestUnfinishedRun(platform, await undeliveredRunIds(platform.records));
    const run = await resumeRun(platform, named ?? (await newest()).runId, changes);
    const note = isSettled(run) ? ' has ended; writing its report' : '';
    tell(`Run ${run.runId} of ${sourceOf(run.settings)}${note}`);
    return finish(session, run.runId);
  });
}

export function extend(named: string | undefined, options: CommandOptions): Promise<number> {
  const { maxPages = null, maxLegs = null, speed } = checkedFlags(options);
  const changes = { maxPages, maxLegs, ...(speed !== undefined && { speed }) };
  return inSession(options, async (session) => {
    const { platform } = session;
    const partialId = named ?? (await lastPartialRunId(platform.records));
    await prepareOutput(options.out ?? DEFAULT_OUT_PARENT);
    const run = await extendRun({ platform, web: renderingWeb() }, partialId, changes);
    tell(`Run ${run.runId} extends ${partialId} of ${sourceOf(run.settings)}`);
    return finish(session, run.runId);
  });
}

export function analyse(named: string, options: CommandOptions): Promise<number> {
  return inSession(options, async (session) => {
    const { platform } = session;
    const runId = await runIdNamed(platform, named);
    const run = await analyseAgain(platform, runId, await analysisChangesFrom(options));
    tell(`Run ${runId} of ${sourceOf(run.settings)}`);
    return finish(session, runId);
  });
}

export async function demo(options: CommandOptions): Promise<number> {
  const { serveDemoShop } = await import('./demo-shop/server.js');
  const shop = await serveDemoShop();
  tell(`Serving a small flawed shop at ${shop.origin} while it is audited.`);
  try {
    const direct = { speed: 'max', external: false, proxy: null } as const;
    // The shop goes when this process does.
    const once = { ...options, cannotResume: true };
    return await runAudit({ settings: { startUrls: [shop.origin], ...direct } }, once);
  } finally {
    await shop.close();
  }
}
