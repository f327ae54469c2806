import { stringify } from 'yaml';
import { DEFAULT_ACCOUNT } from '../crawl/run/record.js';
import type { Platform } from '../platform/ports.js';
import { rowOf, type AuditRow } from '../service/calls/status.js';
import { readInstallation, replaceInstallation } from '../service/installation.js';
import { projectNames } from '../service/projects/project-names.js';
import { readProject, runsOf } from '../service/projects/projects.js';
import { nextRunAtOf } from '../service/schedules/view.js';
import { maskSecrets } from '../service/secrets.js';
import { readConfigFile } from '../settings/config-file.js';
import { Installation } from '../settings/installation.js';
import type { SettingsInput } from '../settings/settings.js';
import { localTime } from './schedules/view.js';
import { withPlatform, type CommandOptions } from './session.js';
import { sourceOf } from './source-name.js';
import { answer, answerJson, counted, tell } from './terminal.js';

const asYaml = (settings: object) => stringify(settings, { lineWidth: 0 }).trimEnd();

/** Where projects are read from: the data folder, or a deployment. */
export interface ProjectSource {
  names(): Promise<string[]>;
  /** Its settings are masked, and its runs the newest first. */
  read(
    name: string,
  ): Promise<{ name: string; settings: SettingsInput; runs: RunRow[]; nextRunAt: string | null }>;
}

type RunRow = Pick<AuditRow, 'runId' | 'state' | 'startedAt' | 'pagesCrawled'>;

export function runRowOf({ runId, state, startedAt, pagesCrawled }: AuditRow): RunRow {
  return { runId, state, startedAt, pagesCrawled };
}

function projectsOn(platform: Platform): ProjectSource {
  return {
    names: async () =>
      (await projectNames(platform.records, DEFAULT_ACCOUNT)).map(({ name }) => name),
    async read(name) {
      const project = await readProject(platform, DEFAULT_ACCOUNT, name);
      const runs = [];
      for await (const run of runsOf(platform, project)) runs.push(runRowOf(rowOf(run)));
      return {
        name,
        settings: maskSecrets(project.settings),
        runs,
        nextRunAt: await nextRunAtOf(platform, project),
      };
    },
  };
}

async function listProjects(from: ProjectSource, { json }: CommandOptions): Promise<void> {
  const rows = [];
  for (const name of await from.names()) {
    const { settings, runs, nextRunAt } = await from.read(name);
    rows.push({
      name,
      source: sourceOf(settings),
      runs: runs.length,
      lastRun: runs[0] ?? null,
      nextRunAt,
    });
  }
  if (json) return answerJson(rows);
  if (rows.length === 0)
    tell('There are no projects. `legwork audit URL --project NAME` makes one.');
  for (const { name, source, runs, lastRun, nextRunAt } of rows) {
    const last = lastRun === null ? '' : `, the last ${lastRun.state} (${lastRun.runId})`;
    const next = nextRunAt === null ? '' : `, the next due ${localTime(nextRunAt)}`;
    answer(`${name}: ${source}, ${counted(runs, 'run')}${last}${next}`);
  }
}

async function showProject(from: ProjectSource, named: string, { json }: CommandOptions) {
  const { name, settings, runs, nextRunAt } = await from.read(named);
  if (json) return answerJson({ name, settings, runs, nextRunAt });
  if (nextRunAt !== null) answer(`Next run: ${localTime(nextRunAt)}`);
  answer(`Settings of ${name}:\n${asYaml(settings).replace(/^/gm, '  ')}\nRuns, the newest first:`);
  for (const { runId, state, pagesCrawled } of runs) {
    answer(`  ${runId}  ${state.padEnd(9)}  ${counted(pagesCrawled, 'page')}`);
  }
}

export function showProjects(
  from: ProjectSource,
  name: string | undefined,
  options: CommandOptions,
) {
  return name === undefined ? listProjects(from, options) : showProject(from, name, options);
}

export function projects(name: string | undefined, options: CommandOptions): Promise<void> {
  return withPlatform(options, (platform) => showProjects(projectsOn(platform), name, options));
}

export function installation(options: CommandOptions): Promise<void> {
  return withPlatform(options, async (platform) => {
    if (options.config !== undefined) {
      await replaceInstallation(platform, await readConfigFile(options.config, Installation));
      tell('Saved. Every run that starts from now on has these settings.');
    }
    const settings = maskSecrets(await readInstallation(platform));
    if (options.json) answerJson(settings);
    else answer(asYaml(settings));
  });
}
