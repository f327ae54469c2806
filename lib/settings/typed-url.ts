import { withoutCredentials } from './credentials.js';
import { InputError } from './parse.js';
import { readTypedUrl } from './url-as-typed.js';

const HAS_HTTP_SCHEME = /^\s*https?:/i;

/** `shop/tea` is a path too: a host has a dot or a port. */
export function isPath(typed: string): boolean {
  return /^(?:\/(?!\/)|\?|(?!localhost(?:\/|$))[^.:/]+(?:\/|$))/.test(typed.trim());
}

function read(typed: string): string {
  const reading = readTypedUrl(typed);
  if ('problem' in reading) throw new InputError(`${withoutCredentials(reading.problem)}.`);
  return reading.url;
}

/** What may be meant by a URL, one without its scheme, or a path on these origins. The likeliest first. */
export function readingsOf(typed: string, origins: readonly string[]): [string, ...string[]] {
  const text = typed.trim();
  if (HAS_HTTP_SCHEME.test(text)) return [read(text)];
  if (isPath(text)) {
    const [first, ...others] = origins.map((origin) =>
      read(`${origin}/${text.replace(/^\//, '')}`),
    );
    if (first !== undefined) return [first, ...others];
    throw new InputError(
      `${JSON.stringify(typed)} is a path, and no start URL says on which site.`,
    );
  }
  const https = read(text);
  const http = read(`http://${text.replace(/^\/\//, '')}`);
  const origin = origins.find((origin) =>
    [https, http].some((url) => url.startsWith(`${origin}/`)),
  );
  return origin?.startsWith('http:') ? [http, https] : [https, http];
}
