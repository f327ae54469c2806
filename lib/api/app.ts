import { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { handleMcp } from '../mcp/http.js';
import type { ResourceServer } from '../oauth/resource-server.js';
import { causeForCallers, storeFaultIn } from '../service/faults.js';
import { describeApi, OPERATIONS } from './document.js';
import { assertOwnHost, assertOwnOrigin, type LocalHosts } from './own-host.js';
import { Problem, problemOf } from './problems.js';
import { referencePage } from './reference/page.js';
import { MAX_JSON_BYTES, readBytes } from './request-body.js';
import { showSharedReport } from './shared-report.js';
import { asProblem, SignIn, type Bindings } from './sign-in.js';
import { addWebApp } from './web-app.js';

export type { Bindings };

export interface AppOptions {
  /** Gets each fault, with the words by which the caller's 500 refers to it. */
  log: (error: Error, during: string) => void;
  /** On a laptop: refuses a Host or an Origin that is not this machine's. */
  local?: LocalHosts;
  /** Lets /mcp take this issuer's tokens besides API keys. */
  oauth?: ResourceServer;
  /** For each key. */
  requestsAMinute?: number;
}

type Env = { Bindings: Bindings };
export type App = OpenAPIHono<Env>;

const DEFAULT_HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

function addOperations(app: App, signIn: SignIn): void {
  for (const operation of OPERATIONS) {
    const { route } = operation;
    app.openAPIRegistry.registerPath(route);
    app.on(route.method, route.path.replace(/\{(\w+)\}/g, ':$1'), async (context) => {
      const { caller } = await signIn.admit(context.req.raw, context.env);
      return operation.respond({ ...context.env.service, caller }, context);
    });
  }
}

function addDocuments(app: App): void {
  let document: ReturnType<typeof describeApi> | undefined;
  let page: ReturnType<typeof referencePage> | undefined;
  const described = () => (document ??= describeApi(app));
  app.get('/v1/openapi.json', (context) => context.json<object>(described()));
  app.get('/v1/reference', (context) => {
    const { html, policy } = (page ??= referencePage(described()));
    return context.html(html, 200, { 'Content-Security-Policy': policy });
  });
  app.get('/v1', (context) => context.redirect('/v1/reference'));
}

function refuseOtherMethods(app: App): void {
  const routes = app.routes.filter(({ method }) => method !== 'ALL');
  for (const path of new Set(routes.map(({ path }) => path))) {
    const methods = routes.filter((route) => route.path === path).map(({ method }) => method);
    const Allow = methods.join(', ').replace('GET', 'GET, HEAD');
    app.all(path, () => {
      throw new Problem('method-not-allowed', `This path takes ${Allow}.`, { Allow });
    });
  }
}

function addMcp(app: App, signIn: SignIn, { oauth, log }: AppOptions): void {
  app.all('/mcp', async ({ req, env }) => {
    const { caller, stepUp } = await signIn.admit(req.raw, env, oauth);
    const { url, method, headers, signal } = req.raw;
    const body = method === 'POST' ? await readBytes(req.raw, MAX_JSON_BYTES) : null;
    const request = new Request(url, { method, headers, signal, body });
    const onError = (error: Error) => log(error, 'an MCP call');
    return handleMcp(request, { ...env.service, caller }, { stepUp, onError });
  });
  app.on(['GET', 'OPTIONS'], '/.well-known/*', async (context) => {
    const document = await oauth?.wellKnown(context.req.path).catch(asProblem);
    if (!document) return context.notFound();
    const open = { 'Access-Control-Allow-Origin': '*', 'Access-Control-Allow-Headers': '*' };
    return context.json(document, 200, open);
  });
}

function internalProblem(error: Error, { req }: Context, { log }: AppOptions): Problem {
  const reference = crypto.randomUUID();
  log(error, `${req.method} ${req.path} (${reference})`);
  const logged = `The server's log has the cause, under ${reference}.`;
  const cause = causeForCallers(error);
  const code = storeFaultIn(error) === null ? 'internal' : 'unavailable';
  return new Problem(code, cause === null ? logged : `${cause} ${logged}`);
}

/**
 * The HTTP API and MCP, for any host. Keep one for the process, as it counts requests, and hand it
 * the service with each: `app.fetch(request, { service, client })`.
 */
export function createApp(options: AppOptions): App {
  const { local } = options;
  const app = new OpenAPIHono<Env>();
  const signIn = new SignIn(options.requestsAMinute);
  app.use(async (context, next) => {
    await next();
    const { headers } = context.res;
    for (const [name, value] of Object.entries(DEFAULT_HEADERS)) {
      if (!headers.has(name)) headers.set(name, value);
    }
  });
  app.use(async ({ req }, next) => {
    if (local) assertOwnHost(req.raw, local);
    if (local && !req.path.startsWith('/.well-known/')) assertOwnOrigin(req.raw, local);
    await next();
  });
  addOperations(app, signIn);
  addDocuments(app);
  addWebApp(app);
  app.get('/reports/:runId', showSharedReport);
  refuseOtherMethods(app);
  addMcp(app, signIn, options);
  app.notFound(() => {
    return new Problem(
      'not-found',
      'There is no such path. /v1/reference lists them.',
    ).toResponse();
  });
  app.onError((error, context) => {
    return (problemOf(error) ?? internalProblem(error, context, options)).toResponse();
  });
  return app;
}
