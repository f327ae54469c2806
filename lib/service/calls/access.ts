import { accountOf, projectIdOf, type RunRecord } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import type { Call } from '../accounts/caller.js';
import { projectNames, type ProjectName } from '../projects/project-names.js';
import { noSuchProject, projectNamed, type Project } from '../projects/projects.js';
import { noSuchRun } from '../runs.js';

// The one way by which a call reaches a project or a run. What is another's does not exist.

export const RUN_ID = /^[\w-]{1,64}$/;

export async function visibleProjects({ platform, caller }: Call): Promise<ProjectName[]> {
  const names = await projectNames(platform.records, caller.account);
  return names.filter(({ id }) => caller.projectId === null || id === caller.projectId);
}

export function projectAmong(names: readonly ProjectName[], idOrName: string) {
  return names.find(({ name }) => name === idOrName) ?? names.find(({ id }) => id === idOrName);
}

export async function ownProject(call: Call, idOrName: string): Promise<Project> {
  const names = await visibleProjects(call);
  const named = projectAmong(names, idOrName);
  const project = named && (await projectNamed(call.platform, call.caller.account, named));
  if (!project) throw noSuchProject(idOrName, names);
  return project;
}

/** The run under its project's present name, or null when it is not the caller's to see. */
export function asSeenBy(
  { caller }: Call,
  projects: readonly ProjectName[],
  run: RunRecord | null,
): RunRecord | null {
  if (run === null || accountOf(run) !== caller.account) return null;
  const projectId = projectIdOf(run);
  if (projectId === null) return caller.projectId === null ? run : null;
  const project = projects.find(({ id }) => id === projectId);
  return project === undefined ? null : { ...run, project: project.name, projectId };
}

export async function ownRun(call: Call, runId: string): Promise<RunRecord> {
  if (!RUN_ID.test(runId)) throw noSuchRun(runId);
  const [stored, projects] = await Promise.all([
    new RunStore(call.platform, runId).read(),
    visibleProjects(call),
  ]);
  const run = asSeenBy(call, projects, stored);
  if (run === null) throw noSuchRun(runId);
  return run;
}
