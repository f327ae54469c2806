import { ownProject } from '../service/calls/access.js';
import { editProject } from '../service/calls/projects.js';
import type { Project } from '../service/projects/projects.js';
import { InputError } from '../settings/parse.js';
import { runIdNamed } from './diff/operand.js';
import { withLocalCall } from './local-call.js';
import type { CommandOptions } from './session.js';
import { answer, answerJson } from './terminal.js';

/** A run's id pins it, null unpins, and undefined changes nothing. */
export async function pinAskedFor(
  typed: string | undefined,
  { clear }: CommandOptions,
  idOf: (typed: string) => Promise<string>,
): Promise<string | null | undefined> {
  if (clear !== true) return typed === undefined ? undefined : idOf(typed);
  if (typed !== undefined) throw new InputError('Give a run to pin, or --clear, but not both.');
  return null;
}

export function showBaseline(
  { name, pinnedBaseline = null }: Pick<Project, 'name' | 'pinnedBaseline'>,
  options: CommandOptions,
): void {
  if (options.json) return answerJson({ project: name, pinnedBaseline });
  const baseline = pinnedBaseline === null ? 'the one before' : `run ${pinnedBaseline}`;
  answer(`Each run of ${name} is compared with ${baseline}.`);
}

export function baseline(name: string, typed: string | undefined, options: CommandOptions) {
  return withLocalCall(options, async (call) => {
    const pinnedBaseline = await pinAskedFor(typed, options, (run) =>
      runIdNamed(call.platform, run),
    );
    const project = await (pinnedBaseline === undefined
      ? ownProject(call, name)
      : editProject(call, name, { pinnedBaseline }));
    showBaseline(project, options);
  });
}
