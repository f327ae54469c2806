import { z } from 'zod';
import { editExclusions, readExclusions } from '../../service/calls/installation.js';
import { operation } from '../operation.js';
import { SENT_SETTINGS } from '../schemas/settings.js';

const Exclusions = z
  .object({
    excludedExternalHosts: z.array(z.string()),
    excludedExternalPaths: z.array(z.string()),
    whyReadOnly: z.string().nullable().describe('Null for a key that may change them.'),
  })
  .meta({ id: 'Exclusions' });

export const INSTALLATION_OPERATIONS = [
  operation({
    id: 'getExclusions',
    method: 'get',
    path: '/installation/exclusions',
    summary: 'The external hosts and paths that no audit checks',
    reply: Exclusions,
    answer: ({ call }) => readExclusions(call),
  }),
  operation({
    id: 'updateExclusions',
    method: 'patch',
    path: '/installation/exclusions',
    summary: 'Replace either list, for every account',
    description:
      "Takes the operator's key, which is in the link that `legwork serve` prints. On AWS they are settings of the stack.",
    body: z.strictObject({
      excludedExternalHosts: SENT_SETTINGS.excludedExternalHosts,
      excludedExternalPaths: SENT_SETTINGS.excludedExternalPaths,
    }),
    reply: Exclusions,
    answer: ({ call, body }) => editExclusions(call, body),
  }),
];
