import { z } from 'zod';
import { breakdownOf } from '../../results/breakdown.js';
import { structureOf } from '../../results/structure.js';
import { listRedirects, REDIRECT_KINDS } from '../../service/calls/exploring.js';
import { withResult } from '../../service/calls/results.js';
import { operation } from '../operation.js';
import { Breakdown, PAGE_FILTERS, Redirect, Section, SectionUrl } from '../schemas/exploring.js';
import { pageOf, pageQuery } from '../schemas/paging.js';

export const EXPLORING_OPERATIONS = [
  operation({
    id: 'getBreakdown',
    method: 'get',
    path: '/audits/{runId}/breakdown',
    summary: 'Count the pages by host, status, depth and response time, and the rows of each topic',
    reply: Breakdown,
    problems: ['conflict'],
    answer: ({ call, params }) => withResult(call, params.runId, breakdownOf),
  }),
  operation({
    id: 'getStructure',
    method: 'get',
    path: '/audits/{runId}/structure',
    summary: 'The pages and their health, by two levels of URL path',
    query: z.object({
      section: SectionUrl.optional().describe("A section's `url`. By default, the whole site."),
    }),
    reply: Section,
    problems: ['conflict'],
    answer: ({ call, params, query }) =>
      withResult(call, params.runId, (result) => structureOf(result, query.section)),
  }),
  operation({
    id: 'listRedirects',
    method: 'get',
    path: '/audits/{runId}/redirects',
    summary: 'The pages that redirect, each followed to its end',
    query: pageQuery(50, 100).extend({
      kind: z
        .enum(REDIRECT_KINDS)
        .optional()
        .describe('`chain`: its target redirects too. `broken`: its target answers 400 or above.'),
      text: PAGE_FILTERS.text,
    }),
    reply: pageOf(Redirect).extend({ total: z.int().optional() }),
    problems: ['conflict'],
    answer: ({ call, params, query }) => listRedirects(call, params.runId, query),
  }),
];
