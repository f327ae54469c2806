import { isHtmlType, isRedirectStatus, type Exchange, type Failure } from '../facts/exchange.js';
import { detectChallenge } from '../parse/challenge.js';
import {
  hasHtmlDoctype,
  isFallbackType,
  looksLikeHtml,
  readContentType,
} from '../parse/headers/content-type.js';
import { resolveLocation } from '../parse/headers/location.js';
import { policyDirectivesOf } from '../parse/headers/security-policy.js';
import type { HttpOutcome, ResponseHead } from './http.js';

const KEPT_HEADERS = [
  'cache-control',
  'content-encoding',
  'etag',
  'expires',
  'last-modified',
  'retry-after',
  'strict-transport-security',
  'vary',
  'www-authenticate',
  'x-content-type-options',
  'x-frame-options',
  'x-robots-tag',
];
const MAX_KEPT_HEADER_LENGTH = 500;

/** What the crawl knows about a try, and the response does not. */
export type TryFacts = Pick<Exchange, 'tries' | 'duringBackOff' | 'fetchedAt' | 'earlierTries'>;

export function declaredLength({ headers }: ResponseHead): number | null {
  const value = headers['content-length']?.[0];
  return value !== undefined && /^\d{1,15}$/.test(value) ? Number(value) : null;
}

function keptHeaders({ headers }: ResponseHead): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name of KEPT_HEADERS) {
    const values = headers[name];
    if (values !== undefined) kept[name] = values.join(', ').slice(0, MAX_KEPT_HEADER_LENGTH);
  }
  return kept;
}

export function exchangeWithoutAnswer(
  url: string,
  failure: Failure | null,
  facts: TryFacts,
): Exchange {
  return {
    url,
    status: null,
    failure,
    contentType: null,
    location: null,
    redirectTo: null,
    setsCookie: false,
    challenge: null,
    throttled: false,
    headers: {},
    bytes: null,
    transferBytes: null,
    firstByteMs: null,
    totalMs: 0,
    ...facts,
  };
}

export function toExchange(url: string, outcome: HttpOutcome, facts: TryFacts): Exchange {
  const { head, body, failure, totalMs } = outcome;
  const exchange = exchangeWithoutAnswer(url, failure, facts);
  exchange.totalMs = totalMs;
  if (head === null) return exchange;

  const { status, headers } = head;
  const location = isRedirectStatus(status) ? (headers.location?.[0] ?? null) : null;
  const sniffedType = () => (body !== null && looksLikeHtml(body) ? 'text/html' : null);
  const wasRead = failure === null && !outcome.overLimit;
  const contentType = readContentType(headers).type ?? sniffedType();
  const isHtml = isHtmlType(contentType);
  // A script may well quote a challenge's markers.
  const isSearched = status >= 400 || isHtml || contentType === null;
  exchange.status = status;
  // Only a success needs its body: a 404 whose body breaks off is still a 404.
  if (status >= 300) exchange.failure = null;
  exchange.contentType = contentType;
  exchange.location = location;
  if (location !== null) exchange.redirectTo = resolveLocation(location, url);
  exchange.setsCookie = headers['set-cookie'] !== undefined;
  exchange.challenge = detectChallenge({ status, headers, body: isSearched ? body : null });
  exchange.throttled = status === 429 || (status === 503 && headers['retry-after'] !== undefined);
  exchange.headers = keptHeaders(head);
  exchange.bytes = body?.length ?? null;
  exchange.transferBytes = declaredLength(head) ?? (wasRead ? outcome.transferBytes : null);
  exchange.firstByteMs = outcome.firstByteMs;
  if (isHtml)
    exchange.policyDirectives = policyDirectivesOf(headers['content-security-policy'] ?? []);
  if (isFallbackType(contentType) && body !== null && hasHtmlDoctype(body))
    exchange.hasHtmlDoctype = true;
  return exchange;
}
