import { projectIdOf } from '../../crawl/run/record.js';
import { SECOND } from '../../platform/time.js';
import { assertCallersToSet, assertWithinCeilings } from '../../settings/caller-limits.js';
import { hasSource } from '../../settings/layers.js';
import { InputError, parseInput, parseSettings } from '../../settings/parse.js';
import { SettingsObject, type SettingsInput } from '../../settings/settings.js';
import { assertMayWrite, assertWholeAccount, type Call } from '../accounts/caller.js';
import { assertCanBeBaseline } from '../baseline.js';
import { deleteProject } from '../projects/deletion.js';
import { inherit } from '../plan.js';
import { changeProject, createProject, projectNamed, renameProject } from '../projects/projects.js';
import type { Project } from '../projects/projects.js';
import { unmaskSecrets } from '../secrets.js';
import { ownProject, ownRun, visibleProjects } from './access.js';
import { pageOf, type Paged, type PageRequest } from './paging.js';

const DELETING_MS = 10 * SECOND;

export interface ProjectChanges {
  name?: string;
  description?: string;
  /** Laid over the project's, as a run's are. A masked secret keeps its value. */
  settings?: SettingsInput;
  /** Settings that go back to their defaults. */
  unset?: string[];
  /** A run of the project, or null to compare each run with the one before. */
  pinnedBaseline?: string | null;
  /** One of `limits.regions`, or null for the deployment's home. */
  region?: string | null;
}

function assertRegion({ limits: { regions = [] } }: Call, region: string | null = null): void {
  if (region === null || regions.includes(region)) return;
  const offered = regions.length === 0 ? 'no choice of region' : regions.join(', ');
  throw new InputError(`region: this installation offers ${offered}.`);
}

function assertCallersSettings({ limits }: Call, sent: SettingsInput): void {
  const parsed = Object.entries(parseInput(SettingsObject, sent));
  assertCallersToSet(sent);
  assertWithinCeilings(limits, Object.fromEntries(parsed.filter(([key]) => key in sent)));
}

/** A project may wait for its source, which its first audit can bring. */
function assertConsistent(settings: SettingsInput): void {
  if (hasSource(settings)) parseSettings(settings);
}

function changedSettings(saved: SettingsInput, { settings = {}, unset = [] }: ProjectChanges) {
  const unknown = unset.find((key) => !Object.hasOwn(SettingsObject.shape, key));
  if (unknown !== undefined)
    throw new InputError(`unset: ${JSON.stringify(unknown)} is no setting.`);
  const emptied = unset.includes('startUrls') ? { startUrls: [] } : {};
  const kept = inherit(saved, { ...emptied, ...settings, staging: undefined }).given;
  const lower = Object.entries(kept).filter(([key]) => !unset.includes(key) || key in settings);
  const { staging } = unmaskSecrets(settings, kept);
  const changed = inherit(Object.fromEntries(lower), { staging }).given;
  assertConsistent(changed);
  return changed;
}

/** In order of name. */
export function listProjects(call: Call, page: PageRequest): Promise<Paged<Project>> {
  return pageOf(['projects', call.caller.account], page, async function* (after = '') {
    for (const named of await visibleProjects(call)) {
      const item =
        named.name > after && (await projectNamed(call.platform, call.caller.account, named));
      if (item) yield { position: named.name, item };
    }
  });
}

export async function addProject(
  call: Call,
  {
    name,
    description,
    region,
    settings = {},
  }: { name: string } & Omit<ProjectChanges, 'unset' | 'pinnedBaseline'>,
): Promise<Project> {
  const { platform, caller } = call;
  assertMayWrite(caller);
  assertWholeAccount(caller, 'create another');
  assertCallersSettings(call, settings);
  assertRegion(call, region);
  const fields = { name, description, region, settings: changedSettings({}, { settings }) };
  return createProject(platform, caller.account, fields);
}

export async function editProject(
  call: Call,
  idOrName: string,
  changes: ProjectChanges,
): Promise<Project> {
  const { platform, caller } = call;
  const { name, description, settings = {}, pinnedBaseline, region } = changes;
  assertMayWrite(caller);
  const project = await ownProject(call, idOrName);
  assertCallersSettings(call, settings);
  assertRegion(call, region);
  // Tried before the rename, so that a refused change leaves everything as it was.
  changedSettings(project.settings, changes);
  if (typeof pinnedBaseline === 'string') {
    const run = await ownRun(call, pinnedBaseline);
    if (projectIdOf(run) !== project.id) {
      throw new InputError(`pinnedBaseline: ${run.runId} is no run of this project.`);
    }
    assertCanBeBaseline(run);
  }
  if (name !== undefined && name !== project.name) {
    // A taken name would tell of another project.
    assertWholeAccount(caller, 'rename it');
    await renameProject(platform, project, name);
  }
  return changeProject(platform, { ...project, name: name ?? project.name }, (current) => ({
    description: description ?? current.description,
    pinnedBaseline: pinnedBaseline === undefined ? current.pinnedBaseline : pinnedBaseline,
    region: region === undefined ? current.region : region,
    settings: changedSettings(current.settings, changes),
  }));
}

export async function removeProject(call: Call, idOrName: string): Promise<void> {
  assertMayWrite(call.caller);
  const project = await ownProject(call, idOrName);
  assertWholeAccount(call.caller, 'delete it');
  await deleteProject(call.platform, project, DELETING_MS);
}
