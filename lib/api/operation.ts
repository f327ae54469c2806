import type { RouteConfig } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { z } from 'zod';
import type { Call } from '../service/accounts/caller.js';
import { InputError, parseInput } from '../settings/parse.js';
import { SettingsObject } from '../settings/settings.js';
import { PROBLEM_TYPE, ProblemDocument, PROBLEMS, type ProblemCode } from './problems.js';
import { parseQuery } from './query-string.js';
import { readJson } from './request-body.js';

const PATH_PARAMETERS = {
  project: "A project's id or name.",
  runId: "An audit's id.",
  baselineId: 'The id of the earlier audit.',
  file: "The file's name, such as report.html.",
  scheduleId: "A schedule's id.",
  webhook: "A webhook's name.",
  connector: "A connector's name.",
  keyId: "A key's id, not its token.",
};

export type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & ParamsOf<Rest>
  : unknown;

interface Asked<Path, Query, Headers, Body> {
  call: Call;
  params: ParamsOf<Path>;
  query: z.output<Query>;
  headers: z.output<Headers>;
  /** Checked, but as it was sent: a default filled in here would override a project's setting. */
  body: z.input<Body>;
  context: Context;
}

interface Definition<Method, Path, Query, Headers, Body, Reply> {
  id: string;
  method: Method;
  path: Path;
  summary: string;
  description?: string;
  query?: Query;
  headers?: Headers;
  body?: Body;
  status?: 200 | 201 | 202 | 204;
  reply?: Reply;
  /** Besides those that any request can meet. */
  problems?: ProblemCode[];
  /** For bodies and replies that are not JSON. */
  upload?: NonNullable<RouteConfig['request']>['body'];
  responses?: RouteConfig['responses'];
  answer: (
    asked: Asked<Path, Query, Headers, Body>,
  ) => Promise<z.input<Reply> | Response> | z.input<Reply>;
}

export interface Operation<Signature = unknown> {
  route: RouteConfig;
  /** Never set. It carries the route's types to the web app's client. */
  signature?: Signature;
  respond(call: Call, context: Context): Promise<Response>;
}

const NONE = z.object({});

function jsonOf(schema: z.ZodType) {
  return { content: { 'application/json': { schema } } };
}

function problemResponses(codes: ProblemCode[]): RouteConfig['responses'] {
  const responses: Record<number, { description: string; content: object }> = {};
  for (const code of new Set(codes)) {
    const { status, title } = PROBLEMS[code];
    const description = `${responses[status]?.description ?? ''} ${title}.`.trim();
    responses[status] = { description, content: { [PROBLEM_TYPE]: { schema: ProblemDocument } } };
  }
  return responses;
}

function paramsSchemaOf(path: string) {
  const named = Object.entries(PATH_PARAMETERS).filter(([name]) => path.includes(`{${name}}`));
  return z.object(
    Object.fromEntries(named.map(([name, what]) => [name, z.string().describe(what)])),
  );
}

/** An audit takes settings at the top of its body, so callers send a project's there too. */
function assertSettingsInPlace(body: z.ZodType, sent: unknown): void {
  if (!(body instanceof z.ZodObject && 'settings' in body.shape)) return;
  const stray = Object.keys(sent as object).find(
    (key) => Object.hasOwn(SettingsObject.shape, key) && !Object.hasOwn(body.shape, key),
  );
  if (stray !== undefined) throw new InputError(`${stray}: goes inside "settings".`);
}

/** One route: its schemas both check the request and describe it in the OpenAPI document. */
export function operation<
  Method extends RouteConfig['method'],
  Path extends string,
  Query extends z.ZodObject = typeof NONE,
  Headers extends z.ZodObject = typeof NONE,
  Body extends z.ZodType = z.ZodUndefined,
  Reply extends z.ZodType = z.ZodVoid,
>(
  definition: Definition<Method, Path, Query, Headers, Body, Reply>,
): Operation<{
  line: `${Uppercase<Method>} ${Path}`;
  query: z.input<Query>;
  body: z.input<Body>;
  reply: z.output<Reply>;
}> {
  const { id, method, summary, description, query, headers, body, reply, upload } = definition;
  const { path, status = 200, problems = [], answer } = definition;
  const expected: ProblemCode[] = ['bad-input', 'unauthorized', 'forbidden', 'rate-limited'];
  if (path.includes('{')) expected.push('not-found');
  if (body ?? upload) expected.push('too-large', 'unsupported-media-type');
  const route = {
    operationId: id,
    method,
    path: `/v1${path}`,
    summary,
    description,
    request: {
      params: paramsSchemaOf(path),
      query,
      headers,
      body: body ? { ...jsonOf(body), required: !body.safeParse({}).success } : upload,
    },
    responses: {
      ...(definition.responses ?? {
        [status]: { description: summary, ...(reply && jsonOf(reply)) },
      }),
      ...problemResponses([...expected, ...problems, 'internal']),
    },
  };

  async function respond(call: Call, context: Context): Promise<Response> {
    const { req } = context;
    const sent = body && (await readJson(req.raw));
    if (body) assertSettingsInPlace(body, sent);
    if (body) parseInput(body, sent);
    const given = Object.keys(headers?.shape ?? {}).map((name) => [name, req.header(name)]);
    const asked = {
      call,
      context,
      params: req.param(),
      query: parseQuery(query ?? NONE, new URL(req.url).searchParams),
      headers: parseInput(headers ?? NONE, Object.fromEntries(given)),
      body: sent,
    };
    const answered: unknown = await answer(asked as Asked<Path, Query, Headers, Body>);
    if (answered instanceof Response) return answered;
    return status === 204 ? context.body(null, status) : context.json(answered, status);
  }
  return { route, respond };
}
