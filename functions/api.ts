import type { APIGatewayProxyEventV2, Context } from 'aws-lambda';
import { createApp } from '../lib/api/app.js';
import { Problem } from '../lib/api/problems.js';
import { ResourceServer } from '../lib/oauth/resource-server.js';
import { OAuthSettings } from '../lib/oauth/settings.js';
import { ENV } from '../lib/platform/aws/layout.js';
import { RemoteDatabases } from '../lib/platform/aws/remote/databases.js';
import { replyOf, requestOf } from './gateway.js';
import { count, deployment, invoke, logger } from './invocation.js';
import { serviceOn } from './service.js';

const oauth = process.env[ENV.oauth];
const app = createApp({
  log(error, during) {
    logger.error(`${during} failed`, error);
    // The caller gets an answer, so Lambda counts no error.
    count('apiFaults');
  },
  oauth: oauth ? new ResourceServer(OAuthSettings.parse(JSON.parse(oauth))) : undefined,
});
// The other half of the disk is for the request at hand.
const keptResults = deployment.keptResults(0.5);
// A quarter of its memory keeps the parts of large results that were last read.
const memoryMb = Number(process.env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE ?? 512);
const remoteDatabases = new RemoteDatabases((memoryMb / 4) * 2 ** 20);

export function handler(event: APIGatewayProxyEventV2, context: Context) {
  return invoke(context, { isFromQueue: false, keptResults, remoteDatabases }, async (platform) => {
    const request = requestOf(event);
    const bindings = { service: serviceOn(platform), client: event.requestContext.http.sourceIp };
    return replyOf(
      request === null
        ? new Problem('bad-input', 'The request is malformed.').toResponse()
        : await app.fetch(request, bindings),
    );
  });
}
