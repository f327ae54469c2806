import path from 'node:path';
import type { AuditRow } from '../../service/calls/status.js';
import { inScratch } from '../../service/scratch.js';
import { InputError } from '../../settings/parse.js';
import { resultFileAt } from '../diff/operand.js';
import type { Deployment } from './deployment.js';

const HOW_FAR_BACK = new Map([
  ['last', 0],
  ['previous', 1],
]);

export function auditPath(runId: string, below = ''): string {
  // A URL would take these as steps in its path.
  if (/^\.{0,2}$/.test(runId)) throw new InputError(`There is no run ${JSON.stringify(runId)}.`);
  return `/audits/${encodeURIComponent(runId)}${below}`;
}

export async function newestRunId(
  deployment: Deployment,
  fits: (run: AuditRow) => boolean,
  otherwise: string,
): Promise<string> {
  for await (const run of deployment.list<AuditRow>('/audits')) if (fits(run)) return run.runId;
  throw new InputError(otherwise);
}

/** `last` and `previous` count among the audits with a result that the key can see, re-checks apart. */
export async function runIdNamed(deployment: Deployment, typed: string): Promise<string> {
  const toPass = HOW_FAR_BACK.get(typed);
  if (toPass === undefined) return typed;
  let passed = 0;
  const fits = ({ hasResult, recheckOf }: AuditRow) =>
    hasResult && recheckOf === undefined && passed++ === toPass;
  return newestRunId(deployment, fits, `There is no ${typed} run: too few have ended.`);
}

/** The downloaded file is gone once `use` has returned. */
export async function withResultOf<Answer>(
  deployment: Deployment,
  runId: string,
  use: (file: string) => Promise<Answer>,
): Promise<Answer> {
  return inScratch(async (dir) => {
    const file = path.join(dir, 'result.sqlite');
    await deployment.download(auditPath(runId, '/files/result.sqlite'), file);
    return use(file);
  });
}

/** `typed` names one of the deployment's runs, or a result file or `--out` folder on this machine. */
export async function withResultFile<Answer>(
  deployment: Deployment,
  typed: string,
  use: (file: string) => Promise<Answer>,
): Promise<Answer> {
  const file = HOW_FAR_BACK.has(typed) ? null : resultFileAt(typed);
  if (file !== null) return use(file);
  return withResultOf(deployment, await runIdNamed(deployment, typed), use);
}
