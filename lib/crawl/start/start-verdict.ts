import type { Exchange, Failure } from '../../facts/exchange.js';
import { hostOf } from '../../scope/url.js';

export type StartProblem =
  | 'no-answer'
  | 'dns'
  | 'tls'
  | 'connection'
  | 'private-address'
  | 'challenge'
  | 'agent-blocked'
  | 'access-denied'
  | 'throttled'
  | 'redirects-away';

/** What the first look at a start URL showed. */
export interface StartCheck {
  url: string;
  /** Each request of its redirect chain. */
  hops: { url: string; status: number | null }[];
  /** Why the chain's next URL has no answer: robots.txt, `exclude`, or a long Retry-After that the crawl will wait out. */
  unchecked: 'barred' | 'excluded' | 'asked-to-wait' | 'outside-hours' | 'host-busy' | null;
  /** Set when there is no crawling from here. */
  problem: { kind: StartProblem; message: string } | null;
}

type Problem = StartCheck['problem'];

function problemOfFailure(url: string, { kind, detail }: Failure): Problem {
  const { hostname, protocol } = new URL(url);
  const tryHttp =
    protocol === 'https:' ? ' If the site has no https, start from its http:// URL.' : '';
  switch (kind) {
    case 'timeout':
      return {
        kind: 'no-answer',
        message: `${url} gave ${detail}. The server may be down, or a firewall may be dropping the crawler's requests.`,
      };
    case 'dns-not-found':
    case 'dns-temporary':
      return {
        kind: 'dns',
        message: `The DNS look-up of ${hostname} failed: ${detail}. Check the spelling, and this machine's network.`,
      };
    case 'tls':
      return {
        kind: 'tls',
        message: `The TLS connection to ${hostOf(url)} failed: ${detail}. For a certificate from a private CA, give that CA with --ca.${tryHttp}`,
      };
    case 'private-address':
      return { kind, message: `${url} was not requested: ${detail}.` };
    default:
      return {
        kind: 'connection',
        message: `${url} could not be reached: ${detail}. Check that the server is up.${tryHttp}`,
      };
  }
}

/** Whether the same request as a browser would tell a block on the user agent from any other. */
export function mayBeAgentBlock({ status, failure, challenge }: Exchange): boolean {
  if (challenge !== null) return false;
  return status === null ? failure?.kind === 'reset' : [401, 403, 406, 418].includes(status);
}

export function agentBlocked({ url, status }: Exchange, userAgent: string): Problem {
  const refusal = status === null ? 'closes the connection on' : `answers ${status} to`;
  return {
    kind: 'agent-blocked',
    message: `The user agent is blocked: ${url} ${refusal} "${userAgent}", but serves a browser. Allow it in the site's firewall, or choose another with --user-agent.`,
  };
}

export function redirectsAway(url: string, target: string): Problem {
  return {
    kind: 'redirects-away',
    message: `${url} redirects to another site, ${target}. If that is the site you mean, start from there.`,
  };
}

/** A 404 or 500 is no problem here: it becomes a finding, and the sitemap may still lead somewhere. */
export function problemOf(exchange: Exchange): Problem {
  const { url, status, failure, challenge, throttled } = exchange;
  if (status === null) return failure && problemOfFailure(url, failure);
  if (challenge !== null) {
    return {
      kind: 'challenge',
      message: `${url} answers ${status} with a bot challenge from ${challenge}. Have the site's owner allow this crawler's user agent or address there.`,
    };
  }
  if (throttled) {
    return {
      kind: 'throttled',
      message: `${url} answers ${status}, asking the crawler to stay away for now. Try again later.`,
    };
  }
  if (status === 407)
    return {
      kind: 'access-denied',
      message: 'The proxy answers 407: it needs a user name and password in its URL.',
    };
  if (status !== 401 && status !== 403) return null;
  return {
    kind: 'access-denied',
    message: `${url} answers ${status}, to a browser's user agent too. It needs a login (see the staging settings), or blocks this machine's address.`,
  };
}
