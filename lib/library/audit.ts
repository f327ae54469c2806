import { isSettled } from '../crawl/run/record.js';
import type { StartCheck } from '../crawl/start/start-verdict.js';
import { renderingWeb } from '../render/rendering-web.js';
import { openLocalPlatform, type LocalPlatform } from '../platform/local/platform.js';
import type { Summary } from '../results/summary.js';
import { driveRun, type RunProgress } from '../service/drive.js';
import { exportRun, prepareOutput } from '../service/export.js';
import { planAudit, startPlannedRun } from '../service/plan.js';
import { openResult, resultPathOf } from '../service/run-result.js';
import { resumeRun } from '../service/runs.js';
import type { SettingsInput } from '../settings/settings.js';

export interface ResumeOptions {
  /** Where runs are kept. The default is `LEGWORK_DATA`, or else `~/.legwork`. */
  dataDir?: string;
  /** Also write the report and the other output files here. */
  outDir?: string;
  /** Checkpoints and pauses the run. During the start check, the call rejects instead. */
  signal?: AbortSignal;
  onProgress?: (event: RunProgress) => void;
}

export interface AuditOptions extends ResumeOptions {
  /** Lets a start URL be localhost or a private host. Leave it off for URLs from strangers. */
  allowPrivate?: boolean;
  onStartCheck?: (check: StartCheck) => void;
  /** Its first run saves the settings, and later runs inherit them. */
  project?: string;
  /** Also keep this run's settings for the project's later runs. */
  save?: boolean;
}

export type AuditOutcome =
  /** `resultPath` is for `ResultFile.open`, or any SQLite client. */
  | { ended: true; runId: string; summary: Summary; resultPath: string }
  | { ended: false; runId: string };

async function runLocally(
  options: ResumeOptions,
  begin: (platform: LocalPlatform) => Promise<{ runId: string }>,
): Promise<AuditOutcome> {
  const { outDir, signal, onProgress: onEvent } = options;
  if (outDir !== undefined) await prepareOutput(outDir);
  const platform = openLocalPlatform(options.dataDir);
  try {
    const { runId } = await begin(platform);
    const run = await driveRun({ platform, web: renderingWeb() }, platform.queue, runId, {
      signal,
      onEvent,
    });
    if (!isSettled(run)) return { ended: false, runId };
    if (outDir !== undefined) await exportRun(platform, run, outDir);
    const result = await openResult(platform, run);
    const summary = result.summary();
    result.close();
    return { ended: true, runId, summary, resultPath: await resultPathOf(platform, run) };
  } finally {
    platform.close();
  }
}

/** Audits a site in this process, with no limit on legs unless the settings give one. */
export async function audit(
  input: SettingsInput,
  options: AuditOptions = {},
): Promise<AuditOutcome> {
  const { allowPrivate, signal, onStartCheck: onCheck, project, save } = options;
  return runLocally(options, async (platform) => {
    const plan = await planAudit(platform, { settings: input, project, save });
    return startPlannedRun({ platform, web: renderingWeb() }, plan, {
      allowPrivate,
      signal,
      onCheck,
    });
  });
}

/** Goes on with a run that was paused or killed. */
export function resume(runId: string, options: ResumeOptions = {}): Promise<AuditOutcome> {
  return runLocally(options, (platform) => resumeRun(platform, runId));
}
