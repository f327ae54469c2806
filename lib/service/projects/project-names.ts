import { DEFAULT_ACCOUNT } from '../../crawl/run/record.js';
import type { Records } from '../../platform/ports.js';
import { InputError } from '../../settings/parse.js';
import { Refusal } from '../refusal.js';
import { VersionedRecord } from '../../platform/versioned-record.js';

// One record an account names its projects, so that creating, renaming and deleting are one write.

export const PROJECTS = 'projects';
const FORMAT_VERSION = 1;
const NAME = /^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N} ._-]{0,98}[\p{L}\p{M}\p{N}])?$/u;
const MAX_PROJECTS = 1000;

export interface ProjectName {
  id: string;
  name: string;
}

export function assertProjectName(name: string): void {
  if (NAME.test(name)) return;
  throw new InputError(
    `${JSON.stringify(name)} cannot name a project: use up to 100 letters and digits, with spaces, dots, dashes or underscores between.`,
  );
}

function recordOf(records: Records, account: string) {
  const key = { collection: 'project-names', id: account };
  return new VersionedRecord<{ projects: ProjectName[] }>(records, key, FORMAT_VERSION);
}

/** A data folder without accounts keeps each project as an active record under its name. */
async function unlistedNames(records: Records, account: string): Promise<ProjectName[]> {
  if (account !== DEFAULT_ACCOUNT) return [];
  return (await records.listActive(PROJECTS)).map(({ id }) => ({ id, name: id }));
}

/** In order of name. */
export async function projectNames(records: Records, account: string): Promise<ProjectName[]> {
  return (await recordOf(records, account).read())?.projects ?? unlistedNames(records, account);
}

export async function changeProjectNames(
  records: Records,
  account: string,
  change: (projects: ProjectName[]) => ProjectName[],
): Promise<void> {
  const atFirst = await projectNames(records, account);
  await recordOf(records, account).update((current) => {
    const projects = change(current?.projects ?? atFirst);
    return { projects: projects.toSorted((one, other) => (one.name < other.name ? -1 : 1)) };
  });
}

/** The list with this project under this name. */
export function withName(projects: ProjectName[], { id, name }: ProjectName): ProjectName[] {
  assertProjectName(name);
  const others = projects.filter((project) => project.id !== id);
  if (others.some((other) => other.name === name)) {
    throw new Refusal('conflict', `There is already a project ${JSON.stringify(name)}.`);
  }
  if (others.length >= MAX_PROJECTS) {
    throw new Refusal('conflict', `An account holds at most ${MAX_PROJECTS} projects.`);
  }
  return [...others, { id, name }];
}
