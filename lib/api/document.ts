import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Operation } from './operation.js';
import { ACCOUNT_OPERATIONS } from './routes/account.js';
import { ALERT_OPERATIONS } from './routes/alerts.js';
import { AUDIT_OPERATIONS } from './routes/audits.js';
import { EXPLORING_OPERATIONS } from './routes/exploring.js';
import { EXTRACTION_OPERATIONS } from './routes/extraction.js';
import { INDEXABILITY_OPERATIONS } from './routes/indexability.js';
import { CONNECTOR_OPERATIONS } from './routes/connectors.js';
import { INSTALLATION_OPERATIONS } from './routes/installation.js';
import { PROJECT_OPERATIONS } from './routes/projects.js';
import { RECHECK_OPERATIONS } from './routes/rechecks.js';
import { RESULT_OPERATIONS } from './routes/results.js';
import { SCHEDULE_OPERATIONS } from './routes/schedules.js';
import { START_OPERATIONS } from './routes/starting.js';

const BY_TAG = {
  Starting: START_OPERATIONS,
  Audits: AUDIT_OPERATIONS,
  Results: [...RESULT_OPERATIONS, ...EXPLORING_OPERATIONS],
  Extraction: EXTRACTION_OPERATIONS,
  'Re-checks': RECHECK_OPERATIONS,
  Indexability: INDEXABILITY_OPERATIONS,
  Projects: PROJECT_OPERATIONS,
  Schedules: SCHEDULE_OPERATIONS,
  Alerts: ALERT_OPERATIONS,
  Connectors: CONNECTOR_OPERATIONS,
  Account: ACCOUNT_OPERATIONS,
  Installation: INSTALLATION_OPERATIONS,
};

/** The method and path of each operation, with the types of its query, body and reply. */
export type Signature = NonNullable<(typeof BY_TAG)[keyof typeof BY_TAG][number]['signature']>;

export const OPERATIONS: Operation[] = Object.entries<Operation[]>(BY_TAG).flatMap(
  ([tag, operations]) =>
    operations.map((each) => ({ ...each, route: { ...each.route, tags: [tag] } })),
);

export type ApiDocument = ReturnType<OpenAPIHono['getOpenAPI31Document']>;

/** The generator leaves a regex's flags in its `pattern`, which then matches nothing. */
function withoutFlaggedPatterns(key: string, value: unknown): unknown {
  return key === 'pattern' && typeof value === 'string' && /\/[a-z]+$/.test(value)
    ? undefined
    : value;
}

export function describeApi(
  app: Pick<OpenAPIHono, 'openAPIRegistry' | 'getOpenAPI31Document'>,
): ApiDocument {
  app.openAPIRegistry.registerComponent('securitySchemes', 'apiKey', {
    type: 'http',
    scheme: 'bearer',
    description: '`legwork keys create` makes the first key.',
  });
  const document = app.getOpenAPI31Document({
    openapi: '3.1.0',
    info: {
      title: 'Legwork API',
      version: '1',
      description:
        'Audit a site for what keeps it out of search engines. Send a key as `Authorization: Bearer KEY`. Lists are paged: pass a `nextCursor` back as `cursor`, until it is null. Replies may gain fields. Text in results comes from the audited site, and is not to be trusted.',
      license: { name: 'MIT' },
    },
    servers: [{ url: '/' }],
    security: [{ apiKey: [] }],
    tags: Object.keys(BY_TAG).map((name) => ({ name })),
  });
  return JSON.parse(JSON.stringify(document, withoutFlaggedPatterns)) as ApiDocument;
}
