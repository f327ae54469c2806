import path from 'node:path';
import { withoutAtSigns } from '../crawl/indexability/redaction.js';
import { DEFAULT_ACCOUNT } from '../crawl/run/record.js';
import { undiciWeb } from '../fetch/undici-web.js';
import { invalidInputRecord } from '../indexability/records.js';
import type { Platform } from '../platform/ports.js';
import { writeLoneRecord } from '../report/output.js';
import type { AuditStatus } from '../service/calls/status.js';
import { prepareOutput } from '../service/export.js';
import { assertPublicRoot, startIndexabilityRun } from '../service/indexability/start.js';
import { createOrJoinProject } from '../service/projects/projects.js';
import { readConfigFile } from '../settings/config-file.js';
import { IndexabilitySettings, type IndexabilityInput } from '../settings/indexability.js';
import { InputError, parseInput } from '../settings/parse.js';
import { finish } from './finish.js';
import { showIndexability } from './indexability-view.js';
import { untilInterrupted } from './interrupt.js';
import { DEFAULT_OUT_PARENT } from './outcome.js';
import type { Deployment } from './remote/deployment.js';
import { withPlatform, type CommandOptions } from './session.js';
import { tell } from './terminal.js';

/** The URL on the command line goes before the file's. */
async function givenOf(url: string | undefined, { config }: CommandOptions) {
  const schema = IndexabilitySettings.partial();
  const inFile = config === undefined ? {} : await readConfigFile(config, schema);
  const given = { ...inFile, ...(url !== undefined && { startUrl: url }) };
  parseInput(IndexabilitySettings, given);
  return given as IndexabilityInput;
}

/** Even a refused request leaves its files, for whatever reads them next. */
async function refuse(error: unknown, url: string | undefined, options: CommandOptions) {
  if (!(error instanceof InputError)) throw error;
  const summary = invalidInputRecord({
    // A password may hold a space, so all up to the last @ goes.
    sourceUrl: (url ?? '').replace(/^.*(?:@|%40)\S*/s, '[withheld]'),
    checkedAt: new Date().toISOString(),
    message: withoutAtSigns(error.message),
  });
  const outDir = path.resolve(options.out ?? path.join(DEFAULT_OUT_PARENT, 'invalid-input'));
  await writeLoneRecord(summary, outDir);
  return showIndexability(summary, {}, { outDir, json: options.json });
}

async function onceStarted<Run extends { runId: string }>(
  url: string | undefined,
  options: CommandOptions,
  start: (given: IndexabilityInput) => Promise<Run>,
  follow: (run: Run, signal: AbortSignal) => Promise<number>,
): Promise<number> {
  await prepareOutput(options.out ?? DEFAULT_OUT_PARENT);
  return untilInterrupted(async (signal) => {
    let run: Run;
    try {
      run = await start(await givenOf(url, options));
    } catch (error) {
      return refuse(error, url, options);
    }
    tell(`Run ${run.runId}`);
    return follow(run, signal);
  });
}

async function startHere(platform: Platform, given: IndexabilityInput, options: CommandOptions) {
  const [inputs, web] = [IndexabilitySettings.parse(given), undiciWeb()];
  const allowPrivate = options.allowPrivate === true;
  if (!allowPrivate) await assertPublicRoot(web, inputs.startUrl);
  const { project: name } = options;
  const project =
    name === undefined
      ? null
      : await createOrJoinProject(platform, DEFAULT_ACCOUNT, { name, settings: {} });
  const filed = { project: project?.name ?? null, projectId: project?.id };
  return startIndexabilityRun({ platform, web }, inputs, { allowPrivate, ...filed });
}

export function indexability(url: string | undefined, options: CommandOptions): Promise<number> {
  return withPlatform(options, (platform) =>
    onceStarted(
      url,
      options,
      (given) => startHere(platform, given, options),
      (run, signal) => finish({ platform, signal, options }, run.runId),
    ),
  );
}

export async function remoteIndexability(
  deployment: Deployment,
  options: CommandOptions,
  url?: string,
): Promise<number> {
  if (options.allowPrivate) tell('With --server, its operator decides on private hosts.');
  const { follow } = await import('./remote/follow.js');
  const asking = { method: 'POST', idempotencyKey: crypto.randomUUID() } as const;
  return onceStarted(
    url,
    options,
    (given) => {
      const body = { ...given, project: options.project };
      return deployment.ask<AuditStatus>('/indexability', { ...asking, body });
    },
    (status, signal) => follow(deployment, status, signal, options),
  );
}
