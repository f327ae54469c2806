import type { Signature } from '../../api/document.js';
import type { ParamsOf } from '../../api/operation.js';
import type { ProblemCode } from '../../api/problems.js';
import { forgetKey, storedKey } from './key.js';

/** A method and a path under /v1, such as `GET /projects/{project}`. */
export type Line = Signature['line'];
type Matching<Each, L> = Each extends { line: infer Lines }
  ? L extends Lines
    ? Each
    : never
  : never;
export type Reply<L extends Line> = Matching<Signature, L>['reply'];
export type Body<L extends Line> = Matching<Signature, L>['body'];
export type Query<L extends Line> = Matching<Signature, L>['query'];

interface Sending {
  params?: unknown;
  query?: object;
  body?: unknown;
  /** Sent as it is, in place of a JSON body. */
  file?: Blob;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** In place of the stored one. */
  key?: string;
}

type Options<L extends Line> = Sending & { query?: Query<L>; body?: Body<L> };
type Arguments<L extends Line> = L extends `${string}{${string}`
  ? [Options<L> & { params: ParamsOf<L> }]
  : [Options<L>?];

export class ApiError extends Error {
  readonly code: ProblemCode | 'unreachable';

  constructor(code: ApiError['code'], detail: string) {
    super(detail);
    this.code = code;
  }
}

/** Leaves out what is undefined, null or empty, and repeats the name for an array. */
export function queryString(query: object): string {
  const pairs = Object.entries(query).flatMap(([name, value]: [string, unknown]) =>
    [value ?? []].flat().map((each) => [name, String(each as string | number | boolean)]),
  );
  const text = new URLSearchParams(pairs.filter(([, value]) => value !== '')).toString();
  return text && `?${text}`;
}

async function errorOf(response: Response): Promise<ApiError> {
  const problem = (await response.json().catch(() => null)) as {
    code?: ProblemCode;
    detail?: string;
  } | null;
  // A proxy or gateway in front answers in its own format.
  const detail = problem?.detail ?? `The server answered with status ${response.status}.`;
  return new ApiError(problem?.code ?? 'unavailable', detail);
}

export async function send(line: Line, sending: Sending = {}): Promise<Response> {
  const { params, query = {}, body, file, signal, key = storedKey() } = sending;
  const [method, template = ''] = line.split(' ');
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent((params as Record<string, string>)[name] ?? ''),
  );
  const headers = new Headers({ Authorization: `Bearer ${key ?? ''}`, ...sending.headers });
  if (file) headers.set('Content-Type', 'application/octet-stream');
  else if (body !== undefined) headers.set('Content-Type', 'application/json');
  const request = { method, headers, signal, body: file ?? JSON.stringify(body) };
  const response = await fetch(`/v1${path}${queryString(query)}`, request).catch(
    (error: unknown) => {
      if (signal?.aborted) throw error;
      throw new ApiError('unreachable', 'The server did not answer.');
    },
  );
  if (response.ok) return response;
  if (response.status === 401 && key === storedKey()) forgetKey();
  throw await errorOf(response);
}

/** Throws an `ApiError`. A key that the server refuses is forgotten, which shows the sign-in. */
export async function api<L extends Line>(line: L, ...[options]: Arguments<L>): Promise<Reply<L>> {
  const response = await send(line, options);
  return (response.status === 204 ? undefined : await response.json()) as Reply<L>;
}
