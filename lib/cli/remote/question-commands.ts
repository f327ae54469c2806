import type { UrlTest } from '../../scope/dry-run.js';
import type { UrlAnswer } from '../../service/calls/explain.js';
import type { AuditRow } from '../../service/calls/status.js';
import type { Project } from '../../service/projects/projects.js';
import { requestFrom } from '../audit-request.js';
import { pinAskedFor, showBaseline } from '../baseline-command.js';
import { diff as diffFiles } from '../diff/command.js';
import { showExplanation } from '../explain-command.js';
import type { CommandOptions } from '../session.js';
import { runRowOf, showProjects, type ProjectSource } from '../settings-commands.js';
import { showUrlTests } from '../test-url-command.js';
import type { Deployment } from './deployment.js';
import { auditPath, runIdNamed, withResultFile } from './remote-runs.js';
import { bodyOf } from './request-body.js';

export async function explain(
  deployment: Deployment,
  options: CommandOptions,
  named: string,
  url: string,
) {
  const runId = await runIdNamed(deployment, named);
  const answer = await deployment.ask<UrlAnswer>(auditPath(runId, '/explain'), { query: { url } });
  showExplanation(runId, answer, options);
}

export async function baseline(
  deployment: Deployment,
  options: CommandOptions,
  name: string,
  typed?: string,
) {
  const pinnedBaseline = await pinAskedFor(typed, options, (run) => runIdNamed(deployment, run));
  const change = { method: 'PATCH', body: { pinnedBaseline } } as const;
  const path = `/projects/${encodeURIComponent(name)}`;
  showBaseline(
    await deployment.ask<Project>(path, pinnedBaseline === undefined ? {} : change),
    options,
  );
}

export async function testUrl(deployment: Deployment, options: CommandOptions, urls: string[]) {
  const body = { ...(await bodyOf(deployment, await requestFrom([], options))), urls };
  const tested = await deployment.ask<{ items: UrlTest[] }>('/rules/test', {
    method: 'POST',
    body,
  });
  showUrlTests(tested.items, options);
}

/** Compares here, so that either side may be a file. */
export function diff(
  deployment: Deployment,
  options: CommandOptions,
  before: string,
  after: string,
) {
  return withResultFile(deployment, before, (beforeFile) =>
    withResultFile(deployment, after, (afterFile) => diffFiles(beforeFile, afterFile, options)),
  );
}

function projectsOf(deployment: Deployment): ProjectSource {
  return {
    async names() {
      const names = [];
      for await (const { name } of deployment.list<Project>('/projects')) names.push(name);
      return names;
    },
    async read(named) {
      const path = `/projects/${encodeURIComponent(named)}`;
      const { id, name, settings, nextRunAt } = await deployment.ask<
        Project & { nextRunAt: string | null }
      >(path);
      const runs = [];
      for await (const run of deployment.list<AuditRow>('/audits', { project: id })) {
        runs.push(runRowOf(run));
      }
      return { name, settings, runs, nextRunAt };
    },
  };
}

export function projects(deployment: Deployment, options: CommandOptions, name?: string) {
  return showProjects(projectsOf(deployment), name, options);
}
