// Fixed to one locale and to UTC, so that a result gives the same report on every machine.

/** With commas between thousands. By hand, as the first use of `Intl` loads its locale data. */
export function formatNumber(value: number): string {
  if (value >= 0 && value < 1000 && Number.isInteger(value)) return String(value);
  const [whole = '', fraction] = String(Math.round(value * 100) / 100).split('.');
  const grouped = whole.replace(/\B(?=(?:\d{3})+$)/g, ',');
  return fraction === undefined ? grouped : `${grouped}.${fraction}`;
}

/** Such as "1 page" or "1,200 pages". */
export function countOf(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 999_500) return `${Math.round(bytes / 1000)} kB`;
  return `${formatNumber(bytes / 1e6)} MB`;
}

export function formatMs(ms: number): string {
  return ms > 0 && ms < 1 ? '<1 ms' : `${formatNumber(Math.round(ms))} ms`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return 'under a second';
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Such as "4 Jan 2027, 09:30 UTC". */
export function formatDate(iso: string): string {
  const parts = /(\d+ \w+ \d+) (\d\d:\d\d)/.exec(new Date(iso).toUTCString());
  return parts === null ? iso : `${parts[1]?.replace(/^0/, '') ?? ''}, ${parts[2] ?? ''} UTC`;
}

/** Cuts to at most `length` code units and an ellipsis, never inside a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** Keeps the end too, which is often all that tells two long URLs apart. */
export function clipMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const tail = Math.floor(length / 3);
  return clip(text, length - tail) + text.slice(-tail).replace(/^[\uDC00-\uDFFF]/, '');
}

const UTF_8 = new TextDecoder('utf-8', { ignoreBOM: true });
const ESCAPED_NON_ASCII = /(?:%[89a-f][0-9a-f])+/gi;

/** Shows `caf%C3%A9` as `café`. Invisible and direction-changing characters stay escaped. */
export function readableUrl(url: string): string {
  if (!url.includes('%')) return url;
  return url.replace(ESCAPED_NON_ASCII, (escaped) => {
    const bytes = Uint8Array.from(escaped.slice(1).split('%'), (hex) => parseInt(hex, 16));
    const text = UTF_8.decode(bytes);
    return /[^\p{L}\p{N}\p{M}\p{P}]|\p{Default_Ignorable_Code_Point}/u.test(text) ? escaped : text;
  });
}

const SPELLINGS: Record<string, string> = {
  url: 'URL',
  urls: 'URLs',
  html: 'HTML',
  http: 'HTTP',
  xml: 'XML',
  dns: 'DNS',
  tls: 'TLS',
  googlebot: 'Googlebot',
  p95: '95th percentile',
};

/** Turns a name such as `finalUrl` or `dns-not-found` into words: "Final URL", "DNS not found". */
export function inWords(name: string): string {
  const words = name
    .split(/[-_]|(?<=[a-z\d])(?=[A-Z])/)
    .map((word) => word.toLowerCase())
    .map((word) => (Object.hasOwn(SPELLINGS, word) ? SPELLINGS[word] : word))
    .join(' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}
