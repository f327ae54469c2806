import { z } from 'zod';
import { readCredits } from '../../service/accounts/credits.js';
import { KeyFields } from '../../service/accounts/keys.js';
import { canRender } from '../../service/calls/installation.js';
import { addKey, revokeOwnKey, visibleKeys } from '../../service/calls/keys.js';
import { listLedger } from '../../service/calls/ledger.js';
import { formCeilingOf } from '../../settings/caller-limits.js';
import { operation } from '../operation.js';
import { Person } from '../schemas/audit.js';
import { pageOf, pageQuery } from '../schemas/paging.js';

const [text, count, time] = [z.string(), z.int(), z.iso.datetime()];
const projectId = text.nullable().describe('The one project that the key is limited to.');

const ApiKey = z
  .object({
    id: text,
    account: text,
    name: text,
    email: text.nullable(),
    readOnly: z.boolean(),
    projectId,
    createdAt: time,
    revokedAt: time.nullable(),
  })
  .meta({ id: 'ApiKey' });

const LedgerEntry = z
  .union([
    z.object({ kind: z.literal('charge'), at: time, runId: text, credits: count }),
    z.object({ kind: z.literal('balance-set'), at: time, balance: count.nullable() }),
  ])
  .meta({ id: 'LedgerEntry' });

export const ACCOUNT_OPERATIONS = [
  operation({
    id: 'getCaller',
    method: 'get',
    path: '/me',
    summary: 'Whose key this is, and what the server allows',
    reply: z.object({
      keyId: text,
      account: text,
      holder: Person,
      readOnly: z.boolean(),
      projectId,
      limits: z.object({
        maxPages: count,
        formMaxPages: count.describe(
          'The most that the web app offers: 200, unless the ceiling was raised.',
        ),
        canRender: z.boolean().describe('There is a browser for the setting `render`.'),
        maxLegs: count,
        legSeconds: z.number(),
        allowPrivate: z.boolean(),
        regions: z.array(text),
      }),
    }),
    answer({ call }) {
      const { id: keyId, ...caller } = call.caller;
      const { maxPages, maxLegs, legSeconds, allowPrivate, regions = [] } = call.limits;
      const ceilings = { maxPages, formMaxPages: formCeilingOf(call.limits), maxLegs, legSeconds };
      return {
        keyId,
        ...caller,
        limits: { ...ceilings, canRender: canRender(call), allowPrivate, regions },
      };
    },
  }),
  operation({
    id: 'getCredits',
    method: 'get',
    path: '/credits',
    summary: "The account's credits",
    description: 'A `completed` or `partial` audit costs one. Every other ending is free.',
    reply: z.object({
      balance: count.nullable().describe('Null is unlimited.'),
      held: count.describe('By audits that have not ended.'),
      available: count.nullable(),
      spent: count,
    }),
    answer: ({ call }) => readCredits(call.platform, call.caller.account),
  }),
  operation({
    id: 'listLedger',
    method: 'get',
    path: '/credits/ledger',
    summary: 'Charges and changes of the balance, the newest first',
    query: pageQuery(100, 1000),
    reply: pageOf(LedgerEntry),
    answer: ({ call, query }) => listLedger(call, query),
  }),
  operation({
    id: 'listKeys',
    method: 'get',
    path: '/keys',
    summary: "List the account's keys, without their tokens",
    reply: z.object({ items: z.array(ApiKey) }),
    answer: async ({ call }) => ({ items: await visibleKeys(call) }),
  }),
  operation({
    id: 'createKey',
    method: 'post',
    path: '/keys',
    summary: 'Create a key',
    description: 'A key that is limited to a project makes only keys for that project.',
    body: KeyFields.extend({
      project: text.max(200).optional().describe('Limits it to this project, by id or name.'),
    }),
    status: 201,
    reply: ApiKey.extend({ token: text.describe('Shown only this once.') }),
    problems: ['not-found'],
    async answer({ call, body }) {
      const { key, token } = await addKey(call, body);
      return { ...key, token };
    },
  }),
  operation({
    id: 'revokeKey',
    method: 'delete',
    path: '/keys/{keyId}',
    summary: 'Revoke a key',
    reply: ApiKey,
    answer: ({ call, params }) => revokeOwnKey(call, params.keyId),
  }),
];
