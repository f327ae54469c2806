// `localhost:3000` looks like a scheme, but digits after the colon make it a port.
const HAS_SCHEME = /^[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))/i;

/** Reads a URL as a person types it: https unless a scheme is given. Returns it or a problem. */
export function readTypedUrl(typed: string): { url: string } | { problem: string } {
  const text = typed.trim();
  const isPath = /^(?:\.|\/(?!\/))/.test(text);
  const url = isPath ? null : URL.parse(HAS_SCHEME.test(text) ? text : `https://${text}`);
  if (url === null) return { problem: `${JSON.stringify(typed)} is not a URL` };
  if (url.username !== '' || url.password !== '') {
    return { problem: `the URL on ${url.host} must not hold a user name or password` };
  }
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    return { problem: `${JSON.stringify(typed)} is not an http or https URL` };
  }
  url.hash = '';
  return { url: url.href };
}
