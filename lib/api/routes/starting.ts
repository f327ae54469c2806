import type { Context } from 'hono';
import { z } from 'zod';
import type { Call } from '../../service/accounts/caller.js';
import { uploadList, withUploadedList } from '../../service/calls/lists.js';
import { testRules } from '../../service/calls/rules.js';
import { extendAudit, startAudit, validateStart } from '../../service/calls/start-audit.js';
import type { Started } from '../../service/calls/start-audit.js';
import { statusOf } from '../../service/calls/status.js';
import { InputError } from '../../settings/parse.js';
import { StartUrl } from '../../settings/start-url.js';
import { operation } from '../operation.js';
import { readUpload } from '../request-body.js';
import { StartCheck, StartedAudit } from '../schemas/audit.js';
import { AuditRequestBody, SENT_SETTINGS } from '../schemas/settings.js';
import { TypedUrl, UrlTest } from '../schemas/urls.js';

const MOST_URLS_TESTED = 1000;

export const IdempotencyHeader = z.object({
  'Idempotency-Key': z
    .string()
    .min(1)
    .max(255, { error: 'must have 255 characters at most' })
    .optional()
    .describe('For a day, the same request with the same key gives the same audit.'),
});

export function idempotencyOf({ 'Idempotency-Key': key }: z.output<typeof IdempotencyHeader>) {
  return key === undefined ? undefined : { key };
}

function auditOf(call: Call, body: z.input<typeof AuditRequestBody>) {
  const { project, listId, saveSettings: save, baseline, add: additions, ...settings } = body;
  if (save && project === undefined && call.caller.projectId === null) {
    throw new InputError('saveSettings: keeps settings in a project, so give project.');
  }
  return withUploadedList(call, { settings, project, save, baseline, additions }, listId);
}

export async function accepted(call: Call, context: Context, { run, ...rest }: Started) {
  context.header('Location', `/v1/audits/${run.runId}`);
  return { ...(await statusOf(call, run)), ...rest };
}

export const START_OPERATIONS = [
  operation({
    id: 'startAudit',
    method: 'post',
    path: '/audits',
    summary: 'Start an audit',
    description:
      'Answers after a first look at the start URLs, and holds one credit. An audit whose site cannot be reached ends as `failed`, which is free.',
    headers: IdempotencyHeader,
    body: AuditRequestBody,
    status: 202,
    reply: StartedAudit,
    problems: ['no-credit', 'not-found', 'conflict', 'idempotency-mismatch', 'private-target'],
    async answer({ call, context, body, headers }) {
      const started = await startAudit(call, await auditOf(call, body), idempotencyOf(headers));
      return accepted(call, context, started);
    },
  }),
  operation({
    id: 'validateStart',
    method: 'post',
    path: '/audits/validate',
    summary: 'Check settings and start URLs, without starting an audit',
    description: 'Requests each start URL and its robots.txt. It is free.',
    body: AuditRequestBody,
    reply: z.object({
      ok: z.boolean().describe('No start URL has a problem.'),
      startChecks: z.array(StartCheck),
    }),
    problems: ['not-found', 'private-target'],
    async answer({ call, body }) {
      const startChecks = await validateStart(call, await auditOf(call, body));
      return { ok: startChecks.every(({ problem }) => problem === null), startChecks };
    },
  }),
  operation({
    id: 'extendAudit',
    method: 'post',
    path: '/audits/{runId}/extend',
    summary: 'Take a partial audit further, as a new audit',
    description: 'What the partial audit fetched is not fetched again. It costs a credit.',
    headers: IdempotencyHeader,
    body: z.strictObject({
      maxPages: SENT_SETTINGS.maxPages,
      maxLegs: SENT_SETTINGS.maxLegs,
      speed: SENT_SETTINGS.speed,
    }),
    status: 202,
    reply: StartedAudit,
    problems: ['no-credit', 'conflict', 'idempotency-mismatch', 'private-target'],
    async answer({ call, context, params, body, headers }) {
      const started = await extendAudit(call, params.runId, body, idempotencyOf(headers));
      return accepted(call, context, started);
    },
  }),
  operation({
    id: 'uploadList',
    method: 'post',
    path: '/lists',
    summary: 'Upload a list of URLs',
    description:
      'Text, CSV, TSV or xlsx, gzipped or not, told by its content. Give the `listId` to an audit.',
    query: z.object({
      name: z.string().min(1).max(200).optional().describe("The file's name, for messages."),
      base: StartUrl.optional().describe('The URL that completes paths.'),
      column: z.string().max(200).optional().describe('A header, or a number from 1.'),
      after: z
        .string()
        .max(200)
        .optional()
        .describe('A `listId` whose URLs come first, for a list that is sent in parts.'),
    }),
    upload: {
      required: true,
      content: { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } },
    },
    status: 201,
    reply: z
      .object({
        listId: z.string(),
        expiresAt: z.iso.datetime(),
        urlCount: z.int(),
        note: z.string().describe('How the file was read.'),
        rejectedCount: z.int(),
        rejectedRows: z
          .array(z.object({ place: z.string(), text: z.string(), problem: z.string() }))
          .describe('The first 100. An audit lists all of them as skipped.'),
      })
      .meta({ id: 'UploadedList' }),
    async answer({ call, context, query }) {
      const { bytes, name = 'upload' } = await readUpload(context.req.raw);
      return uploadList(call, { name: name.slice(0, 200), bytes, ...query });
    },
  }),
  operation({
    id: 'testRules',
    method: 'post',
    path: '/rules/test',
    summary: 'Show what settings would do with URLs',
    description: 'Makes no request, so it knows neither the live robots.txt nor the limits.',
    body: z
      .strictObject({
        urls: z
          .array(TypedUrl)
          .min(1, { error: 'must hold a URL' })
          .max(MOST_URLS_TESTED, { error: `must hold ${MOST_URLS_TESTED} URLs at most` }),
        ...AuditRequestBody.shape,
      })
      .meta({ id: 'RuleTestRequest' }),
    reply: z.object({ items: z.array(UrlTest) }),
    problems: ['not-found'],
    async answer({ call, body: { urls, ...body } }) {
      return { items: await testRules(call, await auditOf(call, body), urls) };
    },
  }),
];
