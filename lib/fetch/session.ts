import type { CookieJar } from 'tough-cookie';
import { originOf } from '../scope/url.js';
import type { ResponseHead } from './http.js';

/** What a run sends besides its usual headers. The values are secrets. */
export interface Credentials {
  /** The only origin that gets them. */
  origin: string | null;
  headers: Record<string, string>;
  /** As in a Cookie header. */
  cookie: string;
}

export const NO_CREDENTIALS: Credentials = { origin: null, headers: {}, cookie: '' };

/** Loaded only when needed: most runs keep no cookies. */
export async function newJar(saved: string | null = null): Promise<CookieJar> {
  const { CookieJar } = await import('tough-cookie');
  return saved === null ? new CookieJar() : CookieJar.deserializeSync(saved);
}

// What browsers keep. Without a bound, a site could grow each request until it refuses them all.
const MAX_COOKIE_LENGTH = 4096;
const MAX_COOKIES_A_HOST = 180;

/** Drops the oldest of a host's cookies, whatever their paths. */
function makeRoom(jar: CookieJar, url: string): void {
  const cookies = jar.getCookiesSync(url, { allPaths: true });
  cookies.sort((one, other) => other.creationIndex - one.creationIndex);
  for (const { domain, path, key } of cookies.slice(MAX_COOKIES_A_HOST)) {
    void jar.store.removeCookie(domain, path, key);
  }
}

export class Session {
  readonly #credentials: Credentials;
  readonly #jar: CookieJar | null;

  constructor(credentials: Credentials, jar: CookieJar | null) {
    this.#credentials = credentials;
    this.#jar = jar;
  }

  get sendsAnything(): boolean {
    const { headers, cookie } = this.#credentials;
    return this.#jar !== null || cookie !== '' || Object.keys(headers).length > 0;
  }

  /** This session if it keeps cookies, or else one that does for a few requests. */
  async keepingCookies(): Promise<Session> {
    return this.#jar === null ? new Session(this.#credentials, await newJar()) : this;
  }

  headersFor(url: string): Record<string, string> {
    const { origin, headers, cookie: fixed } = this.#credentials;
    const isTrusted = origin !== null && originOf(url) === origin;
    if (!isTrusted && this.#jar === null) return {};
    const cookie = [isTrusted ? fixed : '', this.#jar?.getCookieStringSync(url)]
      .filter(Boolean)
      .join('; ');
    return { ...(isTrusted && headers), ...(cookie !== '' && { cookie }) };
  }

  remember(url: string, head: ResponseHead | null): void {
    const cookies = head?.headers['set-cookie'];
    if (this.#jar === null || cookies === undefined) return;
    for (const cookie of cookies.slice(-MAX_COOKIES_A_HOST)) {
      if (cookie.length <= MAX_COOKIE_LENGTH)
        this.#jar.setCookieSync(cookie, url, { ignoreError: true });
    }
    makeRoom(this.#jar, url);
  }

  saveCookies(): string | null {
    return this.#jar === null ? null : JSON.stringify(this.#jar.serializeSync());
  }
}
