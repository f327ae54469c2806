import { resolveUrl } from './url.js';

/** A URL's query as its pairs, each as written: parsing and serialising would respell them. */
export function splitQuery(url: string): { base: string; pairs: string[] } {
  const at = url.indexOf('?');
  if (at === -1) return { base: url, pairs: [] };
  return {
    base: url.slice(0, at),
    pairs: url
      .slice(at + 1)
      .split('&')
      .filter((pair) => pair !== ''),
  };
}

export function nameOf(pair: string): string {
  return new URLSearchParams(`?${pair}`).keys().next().value ?? '';
}

/** Names match in any letter case, and a final `*` matches every ending. */
export function nameMatcher(names: readonly string[]): (name: string) => boolean {
  const lower = names.map((name) => name.toLowerCase());
  const prefixes = lower.filter((name) => name.endsWith('*')).map((name) => name.slice(0, -1));
  return (written) => {
    const name = written.toLowerCase();
    return lower.includes(name) || prefixes.some((prefix) => name.startsWith(prefix));
  };
}

// Java servers put the session id into the path.
const PATH_SESSION = /;(jsessionid)=[^/;]*/gi;

function withoutPathSession(base: string, isUnwanted: (name: string) => boolean): string {
  if (!base.includes(';')) return base;
  const start = base.indexOf('/', base.indexOf('//') + 2);
  const path = base
    .slice(start)
    .replace(PATH_SESSION, (whole, name: string) => (isUnwanted(name) ? '' : whole));
  // What is left of a segment may be `..`.
  return resolveUrl(base.slice(0, start) + path)?.href ?? base;
}

export function withoutParameters(url: string, isUnwanted: (name: string) => boolean): string {
  const { base, pairs } = splitQuery(url);
  const path = withoutPathSession(base, isUnwanted);
  const kept = pairs.filter((pair) => !isUnwanted(nameOf(pair)));
  if (kept.length === pairs.length) return path + url.slice(base.length);
  return kept.length === 0 ? path : `${path}?${kept.join('&')}`;
}
