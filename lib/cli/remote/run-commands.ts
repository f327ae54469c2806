import { randomUUID } from 'node:crypto';
import type { Started } from '../../service/calls/start-audit.js';
import type { AuditRow, AuditStatus } from '../../service/calls/status.js';
import { prepareOutput } from '../../service/export.js';
import type { AuditRequest } from '../../service/plan.js';
import { InputError } from '../../settings/parse.js';
import { analysisChangesFrom, auditRequestFrom, checkedFlags, showPlan } from '../audit-request.js';
import { resultFileAt } from '../diff/operand.js';
import { untilInterrupted } from '../interrupt.js';
import { migrationRequestFrom, type MigrationOptions } from '../migration-command.js';
import { DEFAULT_OUT_PARENT } from '../outcome.js';
import { showPause } from '../pause-command.js';
import { showStartCheck } from '../progress.js';
import { showRestored } from '../restore-command.js';
import type { CommandOptions } from '../session.js';
import { tell } from '../terminal.js';
import type { Deployment } from './deployment.js';
import { follow, watch } from './follow.js';
import { auditPath, newestRunId, runIdNamed, withResultFile } from './remote-runs.js';
import { bodyOf } from './request-body.js';

type StartedStatus = AuditStatus & Omit<Started, 'run'>;

async function start(deployment: Deployment, path: string, body: object, options: CommandOptions) {
  await prepareOutput(options.out ?? DEFAULT_OUT_PARENT);
  return untilInterrupted(async (signal) => {
    const asking = { method: 'POST', body, idempotencyKey: randomUUID() } as const;
    const started = await deployment.ask<StartedStatus>(path, asking);
    showPlan({ list: null, withholdsCredentials: started.withholdsCredentials });
    started.startChecks.forEach(showStartCheck);
    tell(`Run ${started.runId}`);
    return follow(deployment, started, signal, options);
  });
}

async function baselineOf(deployment: Deployment, typed: string | undefined) {
  if (typed === undefined) return undefined;
  if (resultFileAt(typed) === null) return runIdNamed(deployment, typed);
  throw new InputError(
    "--baseline: with --server, name one of the deployment's runs. `legwork diff` compares with a file.",
  );
}

async function runAudit(deployment: Deployment, request: AuditRequest, options: CommandOptions) {
  const baseline = await baselineOf(deployment, options.baseline);
  return start(deployment, '/audits', await bodyOf(deployment, { ...request, baseline }), options);
}

export async function audit(deployment: Deployment, options: CommandOptions, urls: string[]) {
  return runAudit(deployment, await auditRequestFrom(urls, options), options);
}

export async function migration(deployment: Deployment, options: MigrationOptions, map?: string) {
  const requestWith = (from?: string) => migrationRequestFrom(map, { ...options, from });
  const request = await (options.from === undefined
    ? requestWith()
    : withResultFile(deployment, options.from, requestWith));
  return runAudit(deployment, request, options);
}

export async function extend(deployment: Deployment, options: CommandOptions, named?: string) {
  const { maxPages, maxLegs, speed } = checkedFlags(options);
  // The newest come first, so an extension is met before the run that it extends.
  const extended = new Set<string | undefined>();
  const isPartial = (run: AuditRow) => {
    extended.add(run.extends);
    return run.state === 'partial' && !extended.has(run.runId);
  };
  const partialId =
    named ?? (await newestRunId(deployment, isPartial, 'There is no partial run to extend.'));
  tell(`Extending run ${partialId}`);
  return start(deployment, auditPath(partialId, '/extend'), { maxPages, maxLegs, speed }, options);
}

export async function resume(deployment: Deployment, options: CommandOptions, named?: string) {
  const { exclude, speed } = checkedFlags(options);
  const isUnfinished = ({ progress }: AuditRow) => progress !== null;
  const runId =
    named ?? (await newestRunId(deployment, isUnfinished, 'There is no unfinished run to resume.'));
  return untilInterrupted(async (signal) => {
    let status = await deployment.ask<AuditStatus>(auditPath(runId));
    const hasEnded = status.hasResult && status.progress === null;
    if (!hasEnded || exclude !== undefined || speed !== undefined) {
      const body = { exclude, speed };
      status = await deployment.ask(auditPath(runId, '/resume'), { method: 'POST', body });
    }
    tell(`Run ${runId} of ${status.site}${hasEnded ? ' has ended; writing its report' : ''}`);
    return follow(deployment, status, signal, options);
  });
}

export async function analyse(deployment: Deployment, options: CommandOptions, named: string) {
  const runId = await runIdNamed(deployment, named);
  const asking = { method: 'POST', body: await analysisChangesFrom(options) } as const;
  return untilInterrupted(async (signal) => {
    const status = await deployment.ask<AuditStatus>(auditPath(runId, '/analyse'), asking);
    tell(`Run ${runId} of ${status.site}`);
    return follow(deployment, status, signal, options);
  });
}

export async function pause(deployment: Deployment, options: CommandOptions, named?: string) {
  const isRunning = ({ state }: AuditRow) => ['queued', 'crawling', 'waiting'].includes(state);
  const runId =
    named ?? (await newestRunId(deployment, isRunning, 'There is no running audit to pause.'));
  const asked = await deployment.ask<AuditStatus>(auditPath(runId, '/pause'), { method: 'POST' });
  showPause(await watch(deployment, asked), options);
}

export async function restore(deployment: Deployment, options: CommandOptions, runId: string) {
  const { archived } = await deployment.ask<AuditStatus>(auditPath(runId));
  await deployment.ask(auditPath(runId, '/restore'), { method: 'POST' });
  showRestored(runId, archived, options);
}
