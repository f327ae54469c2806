import { z } from 'zod';
import type { Call } from '../../service/accounts/caller.js';
import { ownProject } from '../../service/calls/access.js';
import { listAudits } from '../../service/calls/audits.js';
import { withListAmongSettings } from '../../service/calls/lists.js';
import { addProject, editProject } from '../../service/calls/projects.js';
import { listProjects, removeProject } from '../../service/calls/projects.js';
import { applyProjectSettings } from '../../service/calls/schedules.js';
import { rowOf } from '../../service/calls/status.js';
import type { Project } from '../../service/projects/projects.js';
import { nextRunAtOf } from '../../service/schedules/view.js';
import { maskSecrets } from '../../service/secrets.js';
import { operation } from '../operation.js';
import { AuditRow } from '../schemas/audit.js';
import { pageOf, pageQuery } from '../schemas/paging.js';
import { AuditRequestBody, SentSettings, ShownSettings } from '../schemas/settings.js';

const ShownProject = z
  .object({
    id: z.string(),
    name: z.string(),
    description: z.string(),
    createdAt: z.iso.datetime().nullable(),
    pinnedBaseline: z.string().nullable(),
    region: z.string().nullable(),
    nextRunAt: z.iso.datetime().nullable().describe('Of its schedules.'),
    settings: ShownSettings,
  })
  .meta({ id: 'Project' });

const FIELDS = {
  name: z.string().describe('Unique in the account.'),
  description: z.string().max(2000, { error: 'must have 2000 characters at most' }).optional(),
  settings: SentSettings.optional(),
  listId: AuditRequestBody.shape.listId,
  region: z
    .string()
    .nullable()
    .optional()
    .describe("Where it is crawled from: one of `limits.regions`, or null for the server's own."),
};

async function shown(call: Call, project: Project): Promise<z.input<typeof ShownProject>> {
  const { id, name, description = '', pinnedBaseline = null, region = null, createdAt } = project;
  return {
    id,
    name,
    description,
    createdAt: createdAt === undefined ? null : new Date(createdAt).toISOString(),
    pinnedBaseline,
    region,
    nextRunAt: await nextRunAtOf(call.platform, project),
    settings: maskSecrets(project.settings),
  };
}

export const PROJECT_OPERATIONS = [
  operation({
    id: 'createProject',
    method: 'post',
    path: '/projects',
    summary: 'Create a project',
    description: 'Its audits inherit its settings, and each is compared with the one before.',
    body: z.strictObject(FIELDS),
    status: 201,
    reply: ShownProject,
    problems: ['conflict'],
    async answer({ call, body, context }) {
      const project = await addProject(call, await withListAmongSettings(call, body));
      context.header('Location', `/v1/projects/${project.id}`);
      return shown(call, project);
    },
  }),
  operation({
    id: 'listProjects',
    method: 'get',
    path: '/projects',
    summary: 'List projects, by name',
    query: pageQuery(50, 100).extend({
      runs: z.int().min(1).max(20).optional().describe("Adds that many of each project's audits."),
    }),
    reply: pageOf(
      ShownProject.extend({ runs: z.array(AuditRow).optional().describe('The newest first.') }),
    ),
    async answer({ call, query: { runs: limit, ...page } }) {
      const runsOf = async (project: string) =>
        limit === undefined
          ? undefined
          : (await listAudits(call, { project, limit })).items.map(rowOf);
      const listed = async (each: Project) => ({
        ...(await shown(call, each)),
        runs: await runsOf(each.id),
      });
      const { items, nextCursor } = await listProjects(call, page);
      return { items: await Promise.all(items.map(listed)), nextCursor };
    },
  }),
  operation({
    id: 'getProject',
    method: 'get',
    path: '/projects/{project}',
    summary: 'Read a project',
    reply: ShownProject,
    answer: async ({ call, params }) => shown(call, await ownProject(call, params.project)),
  }),
  operation({
    id: 'updateProject',
    method: 'patch',
    path: '/projects/{project}',
    summary: 'Rename or describe a project, change its settings, or pin a baseline',
    description: "`settings` are laid over the project's. A masked secret keeps its value.",
    body: z.strictObject({
      ...FIELDS,
      name: FIELDS.name.optional(),
      unset: z.array(z.string()).optional().describe('Settings that go back to their defaults.'),
      applyToSchedules: z
        .boolean()
        .optional()
        .describe('Future scheduled runs get the resulting settings too.'),
      pinnedBaseline: z
        .string()
        .nullable()
        .optional()
        .describe('An audit of the project to compare with, or null for the one before.'),
    }),
    reply: ShownProject,
    problems: ['conflict'],
    async answer({ call, params, body: { applyToSchedules, ...changes } }) {
      const asked = await withListAmongSettings(call, changes);
      const project = await editProject(call, params.project, asked);
      if (applyToSchedules) await applyProjectSettings(call, project);
      return shown(call, project);
    },
  }),
  operation({
    id: 'deleteProject',
    method: 'delete',
    path: '/projects/{project}',
    summary: 'Delete a project, with all its audits and files',
    description: 'Running audits are cancelled, and their files removed once they have stopped.',
    status: 204,
    answer: ({ call, params }) => removeProject(call, params.project),
  }),
];
