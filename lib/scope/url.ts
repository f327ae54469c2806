// No real host is near this long, and turning one into Punycode takes quadratic time.
const MAX_HOST_LENGTH = 512;
const OVERLONG_HOST = new RegExp(
  `^(?:[a-z]+:[/\\\\]*|[/\\\\]{2,})[^/\\\\?#]{${MAX_HOST_LENGTH}}`,
  'i',
);

export function hasOverlongHost(reference: string): boolean {
  return reference.length > MAX_HOST_LENGTH && OVERLONG_HOST.test(reference.replace(/[\0- ]/g, ''));
}

/** Resolves a reference as a browser does, and drops the fragment. Null when it is no URL. */
export function resolveUrl(reference: string, base?: string | URL): URL | null {
  const url = hasOverlongHost(reference) ? null : URL.parse(reference, base);
  if (url !== null) url.hash = '';
  return url;
}

const HTTP_URL = /^https?:\/\//;

export function isHttpUrl(url: string): boolean {
  return HTTP_URL.test(url);
}

const UNRESERVED = /[\w.~-]/;

/**
 * Two parsed URLs are the same page when their keys are equal: the key makes percent-encoding
 * uniform and changes nothing else. It is for comparing, never for requesting.
 */
export function urlKey(url: string): string {
  if (!url.includes('%')) return url;
  return url.replace(/%[0-9a-fA-F]{2}/g, (escape, at: number) => {
    const character = String.fromCharCode(parseInt(escape.slice(1), 16));
    // After a stray percent sign, a decoded digit would complete an escape that was never written.
    const mayJoin = url[at - 1] === '%' || url[at - 2] === '%';
    return UNRESERVED.test(character) && !mayJoin ? character : escape.toUpperCase();
  });
}

/** A copy to keep. A string that was cut from a page would keep the whole page in memory. */
export function keptCopyOf(url: string): string {
  return Buffer.from(url).toString();
}

// The functions below take a serialised http(s) URL and slice it, as parsing again is slow.

function authorityOf(url: string): string {
  const start = url.indexOf('//') + 2;
  const end = url.indexOf('/', start);
  return url.slice(start, end === -1 ? undefined : end);
}

/** Most URLs begin like the one before, and strings that are used again need no hashing again. */
let lastSite = { opening: 'http:///', host: '', origin: 'http://' };

function siteOf(url: string): typeof lastSite {
  if (url.startsWith(lastSite.opening)) return lastSite;
  const scheme = url.slice(0, url.indexOf('//') + 2);
  const authority = authorityOf(url);
  const host = authority.slice(authority.includes('@') ? authority.lastIndexOf('@') + 1 : 0);
  const opening = url.slice(0, scheme.length + authority.length + 1);
  const site = { opening, host, origin: scheme + host };
  if (scheme.endsWith('//') && opening.length > scheme.length + authority.length) lastSite = site;
  return site;
}

/** The host name, with the port unless that is the default. */
export function hostOf(url: string): string {
  return siteOf(url).host;
}

export function originOf(url: string): string {
  return siteOf(url).origin;
}

export function hasCredentials(url: string): boolean {
  return authorityOf(url).includes('@');
}

export function withoutWww(host: string): string {
  return host.startsWith('www.') ? host.slice(4) : host;
}
