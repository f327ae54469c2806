import type { RunRecord } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import type { Platform } from '../../platform/ports.js';
import type { AlertChanges, Webhook } from '../../settings/alerts.js';
import { nearest } from '../../settings/nearest.js';
import { InputError } from '../../settings/parse.js';
import type { SettingsInput } from '../../settings/settings.js';
import { assertProjectName, changeProjectNames, projectNames } from './project-names.js';
import { PROJECTS, withName, type ProjectName } from './project-names.js';
import { Refusal } from '../refusal.js';
import { runEntries } from '../run-index.js';
import { sealSecrets } from '../secrets.js';
import { VersionedRecord } from '../../platform/versioned-record.js';

const FORMAT_VERSION = 1;

interface StoredProject {
  description?: string;
  /** As they were given, without defaults, and with their secrets sealed. */
  settings: SettingsInput;
  createdAt?: number;
  /** Runs are compared with this one, in place of the one before. */
  pinnedBaseline?: string | null;
  /** Where its runs crawl from; null for the deployment's home. */
  region?: string | null;
  /** As they were given, without defaults. */
  alerts?: AlertChanges;
  webhooks?: Webhook[];
  /** Its runs that are in no index, the newest first. */
  runIds?: string[];
}

export interface Project extends StoredProject, ProjectName {
  account: string;
}

export type ProjectFields = Omit<StoredProject, 'createdAt' | 'runIds'>;

export function isProjectId(text: string): boolean {
  return /^prj_[\da-f]{20}$/.test(text);
}

export function projectRecord({ records }: Platform, id: string) {
  return new VersionedRecord<StoredProject>(records, { collection: PROJECTS, id }, FORMAT_VERSION);
}

export async function projectNamed(
  platform: Platform,
  account: string,
  named: ProjectName,
): Promise<Project | null> {
  const stored = await projectRecord(platform, named.id).read();
  return stored && { ...stored, ...named, account };
}

export async function findProject(
  platform: Platform,
  account: string,
  by: { id: string } | { name: string },
): Promise<Project | null> {
  if ('name' in by) assertProjectName(by.name);
  const named = (await projectNames(platform.records, account)).find(({ id, name }) =>
    'id' in by ? id === by.id : name === by.name,
  );
  return named === undefined ? null : projectNamed(platform, account, named);
}

export function noSuchProject(name: string, known: readonly ProjectName[]): Refusal {
  const names = known.map((project) => project.name);
  const other = nearest(name, names);
  if (isProjectId(name)) return new Refusal('not-found', `There is no project "${name}".`);
  const advice =
    other === undefined ? 'Its first audit creates it' : `The nearest is ${JSON.stringify(other)}`;
  return new Refusal('not-found', `There is no project ${JSON.stringify(name)}. ${advice}.`);
}

export async function readProject(
  platform: Platform,
  account: string,
  name: string,
): Promise<Project> {
  const project = await findProject(platform, account, { name });
  if (project === null) throw noSuchProject(name, await projectNames(platform.records, account));
  return project;
}

export async function createProject(
  platform: Platform,
  account: string,
  { name, ...fields }: ProjectFields & { name: string },
): Promise<Project> {
  const id = `prj_${platform.randomId()}`;
  const settings = sealSecrets(fields.settings, platform.secrets);
  const stored = { ...fields, settings, createdAt: platform.clock.now() };
  const record = projectRecord(platform, id);
  await record.create(stored, { active: false });
  try {
    await changeProjectNames(platform.records, account, (names) => withName(names, { id, name }));
  } catch (error) {
    if (error instanceof InputError) await record.remove();
    throw error;
  }
  return { ...stored, id, name, account };
}

/** Whoever loses a race to create the project joins the winner's. */
export async function createOrJoinProject(
  platform: Platform,
  account: string,
  fields: ProjectFields & { name: string },
): Promise<Project> {
  return createProject(platform, account, fields).catch(async (error: unknown) => {
    const winner = await findProject(platform, account, fields);
    if (winner === null) throw error;
    return winner;
  });
}

export async function renameProject(platform: Platform, project: Project, name: string) {
  await changeProjectNames(platform.records, project.account, (names) => {
    if (!names.some(({ id }) => id === project.id)) throw noSuchProject(project.name, []);
    return withName(names, { id: project.id, name });
  });
}

/** `change` is called again when another writer came first. */
export async function changeProject(
  platform: Platform,
  project: Project,
  change: (current: ProjectFields) => Partial<ProjectFields>,
): Promise<Project> {
  // A project that is known only by its active record must be listed before that is written.
  if (project.createdAt === undefined) {
    await changeProjectNames(platform.records, project.account, (names) => names);
  }
  const stored = await projectRecord(platform, project.id).update(
    (current) => {
      if (current === null) throw noSuchProject(project.name, []);
      const changed = { ...current, ...change(current) };
      return { ...changed, settings: sealSecrets(changed.settings, platform.secrets) };
    },
    { active: false },
  );
  return { ...project, ...stored, name: project.name };
}

/** The newest first. */
export async function* runIdsOf(
  { records }: Platform,
  project: Pick<Project, 'id' | 'runIds'>,
): AsyncGenerator<string> {
  for await (const { runId } of runEntries(records, { projectId: project.id })) yield runId;
  yield* project.runIds ?? [];
}

/** The newest first, each read only when it is asked for. */
export async function* runsOf(platform: Platform, project: Project): AsyncGenerator<RunRecord> {
  for await (const runId of runIdsOf(platform, project)) {
    const run = await new RunStore(platform, runId).read();
    if (run !== null) yield run;
  }
}
