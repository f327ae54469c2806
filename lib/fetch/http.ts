import type { Certificate, Failure } from '../facts/exchange.js';
import type { ResponseHeaders } from '../parse/headers/headers.js';
import type { Settings } from '../settings/settings.js';
import type { BrowserRules, Renderer } from './browser.js';

export interface ResponseHead {
  status: number;
  headers: ResponseHeaders;
}

export interface BodyPlan {
  /** `keep` decompresses the body and returns it; `count` only measures it on the wire. */
  mode: 'keep' | 'count';
  /** Reading stops past this many bytes. */
  maxBytes: number;
}

export interface HttpRequest {
  url: string;
  method: 'GET' | 'HEAD';
  headers: Record<string, string>;
  /** For everything from the name look-up to the last byte. */
  timeoutMs: number;
  /** A shorter budget for the headers alone. */
  answerTimeoutMs?: number;
  /** An answer that only the lenient reader could take is a failure, and is not asked for again. */
  isSentOnce?: true;
  signal: AbortSignal;
  planBody(head: ResponseHead): BodyPlan;
  /** May be called ahead of the outcome, when nothing in that can bear on the next request. */
  onAnswered?: () => void;
}

export interface HttpOutcome {
  /** Null when no headers arrived; `failure` then says why. */
  head: ResponseHead | null;
  failure: Failure | null;
  /** What was kept, which is at most the plan's `maxBytes`. */
  body: Buffer | null;
  /** The body went on past the plan's `maxBytes`. */
  overLimit: boolean;
  transferBytes: number;
  firstByteMs: number | null;
  totalMs: number;
  /** Of an https server that answered. */
  certificate?: Certificate;
}

/** Sends one request, and follows no redirect. Rejects only when the request's signal fires. */
export interface HttpClient {
  send(request: HttpRequest): Promise<HttpOutcome>;
  /** Absent where there is no browser. It reaches what the client reaches, and closes with it. */
  openRenderer?(rules: BrowserRules): Renderer;
  close(): Promise<void>;
}

/** The private places that a run may reach. Everything public is always allowed. */
export interface AddressPolicy {
  /** Allowed whatever they resolve to. Each is a name or an address, with its port unless default. */
  hosts: string[];
  ranges: ('loopback' | 'private')[];
}

/** How the operator wants connections made. */
export interface Connection {
  proxy: string | null;
  /** A null port stands for every port. */
  resolve: { hostname: string; port: number | null; address: string }[];
  /** PEM, trusted besides the usual authorities. */
  ca: string | null;
}

export interface Posting {
  url: string;
  headers: Record<string, string>;
  body: string;
  /** For everything from the name look-up to the answer's headers. */
  timeoutMs: number;
}

export type PostOutcome = { status: number } | { failure: Failure };

/** The web as a run sees it. */
export interface Web {
  /** The addresses of a host name. */
  resolve(hostname: string): Promise<string[]>;
  openClient(policy: AddressPolicy, connection?: Connection): HttpClient;
  /** Throws an `InputError` when it is known that the legs of such a run would find no browser. */
  assertCanRender?(settings: Settings): void;
  /** For webhooks. */
  post(policy: AddressPolicy, posting: Posting): Promise<PostOutcome>;
}
