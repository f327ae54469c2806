import { z } from 'zod';
import { TABLE_NAMES, type TableName } from '../../results/query/sources.js';
import type { Call } from '../../service/accounts/caller.js';
import { asForCallers, checkAmong, checksOf } from '../../service/calls/checks.js';
import { download, listFiles } from '../../service/calls/downloads.js';
import { explainForCaller } from '../../service/calls/explain.js';
import { explorePages } from '../../service/calls/exploring.js';
import { compareAudits, queryResult } from '../../service/calls/results.js';
import { FILE_RESPONSES, fileReply } from '../file-reply.js';
import { operation } from '../operation.js';
import { ChangeSummary } from '../schemas/audit.js';
import { PAGE_FILTERS, SeverityCounts } from '../schemas/exploring.js';
import { CONTENT_FILTERS } from '../schemas/extraction.js';
import { filtersOf } from '../schemas/filters.js';
import { pageOf } from '../schemas/paging.js';
import { TABLES } from '../schemas/rows.js';
import { TypedUrl, UrlAnswer } from '../schemas/urls.js';

const FILTERING =
  'Every filter must hold. `FIELD` may be repeated, for any of its values. `FIELDMin` and `FIELDMax` are inclusive, and `FIELDContains` ignores the case of ASCII letters.';

function rowsOf(name: TableName) {
  const total = z.int().optional().describe('Only when `total` was asked for.');
  const findings = SeverityCounts.optional().describe('Only with `withFindings`.');
  const { row } = TABLES[name];
  return pageOf((name === 'pages' ? row.extend({ findings }) : row) as z.ZodType).extend({ total });
}

async function withKnownCodes<Asked extends object>(call: Call, runId: string, asked: Asked) {
  const { code } = asked as { code?: string[] };
  if (code === undefined) return asked;
  const checks = await checksOf(call, runId);
  return { ...asked, code: code.map((typed) => checkAmong(checks, typed).code) };
}

function tableOperation(name: TableName) {
  const { schema, toQuery } = filtersOf(name);
  const isPages = name === 'pages';
  return operation({
    id: `list${name.charAt(0).toUpperCase()}${name.slice(1)}`,
    method: 'get',
    path: `/audits/{runId}/${name}`,
    summary: TABLES[name].summary,
    description: FILTERING,
    query: isPages
      ? (schema.extend({ ...CONTENT_FILTERS, ...PAGE_FILTERS }) as typeof schema)
      : schema,
    reply: rowsOf(name),
    problems: ['conflict'],
    async answer({ call, params: { runId }, query: asked }) {
      if (isPages)
        return explorePages(
          call,
          runId,
          toQuery(asked),
          await withKnownCodes<object>(call, runId, asked),
        );
      if (name === 'checks') {
        const page = await queryResult(call, runId, name, toQuery(asked));
        return { ...page, items: page.items.map(asForCallers) };
      }
      return queryResult(call, runId, name, toQuery(await withKnownCodes(call, runId, asked)));
    },
  });
}

const CHANGE_FILTERS = filtersOf('changes');

export const RESULT_OPERATIONS = [
  ...TABLE_NAMES.map(tableOperation),
  operation({
    id: 'compareAudits',
    method: 'get',
    path: '/audits/{runId}/compare/{baselineId}',
    summary: 'What changed since any other audit',
    description: FILTERING,
    query: CHANGE_FILTERS.schema,
    reply: rowsOf('changes').extend({ summary: ChangeSummary }),
    problems: ['conflict'],
    answer: ({ call, params: { baselineId: before, runId: after }, query }) =>
      compareAudits(call, { before, after }, CHANGE_FILTERS.toQuery(query)),
  }),
  operation({
    id: 'explainUrl',
    method: 'get',
    path: '/audits/{runId}/explain',
    summary: 'How an audit reached a URL, or what kept it out',
    query: z.object({ url: TypedUrl }),
    reply: UrlAnswer,
    problems: ['conflict'],
    async answer({ call, params: { runId }, query }) {
      return { runId, ...(await explainForCaller(call, runId, query.url)) };
    },
  }),
  operation({
    id: 'listFiles',
    method: 'get',
    path: '/audits/{runId}/files',
    summary: 'The output files of an audit',
    reply: z.object({
      items: z.array(
        z.object({
          name: z.string(),
          mediaType: z.string(),
          description: z.string(),
          bytes: z.int(),
        }),
      ),
    }),
    problems: ['conflict'],
    answer: async ({ call, params }) => ({ items: await listFiles(call, params.runId) }),
  }),
  operation({
    id: 'downloadFile',
    method: 'get',
    path: '/audits/{runId}/files/{file}',
    summary: 'Download an output file',
    responses: FILE_RESPONSES,
    problems: ['conflict'],
    answer: async ({ call, params, context }) =>
      fileReply(context, await download(call, params.runId, params.file)),
  }),
];
