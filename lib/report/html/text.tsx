import { createContext, type ComponentChildren } from 'preact';
import { useContext } from 'preact/hooks';
import type { CheckInfo, Severity } from '../../audit/rows.js';
import { isHttpUrl } from '../../scope/url.js';
import { clip, clipMiddle, formatNumber, readableUrl } from '../../audit/format.js';
import { escaped } from './escaped.js';
import { InApp } from './surroundings.js';

const SHOWN_LENGTH = 300;
const SHOWN_URL_LENGTH = 160;
const LINKED_LENGTH = 2048;

/** The audited site's main origin, which short URLs leave out. */
export const SiteOrigin = createContext('');

/** Text from a crawled site. It cannot turn the words around it right-to-left. */
export function Crawled({ text }: { text: string }) {
  return <bdi>{clip(text, SHOWN_LENGTH)}</bdi>;
}

export function crawledMarkup(text: string): string {
  return `<bdi>${escaped(clip(text, SHOWN_LENGTH))}</bdi>`;
}

/** The only place that decides whether a crawled URL becomes a link. `origin` is left out of its text. */
function shownUrl(url: string, origin: string | null): { text: string; isLink: boolean } {
  const rest = origin !== null && url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
  const text = clipMiddle(readableUrl(clipMiddle(rest, LINKED_LENGTH)), SHOWN_URL_LENGTH);
  const isLink = isHttpUrl(url) && url.length <= LINKED_LENGTH;
  return { text: isLink && text === '/' ? '/ (home page)' : text, isLink };
}

export function Url({ url, short = false }: { url: string; short?: boolean }) {
  const origin = useContext(SiteOrigin);
  const app = useContext(InApp);
  const { text, isLink } = shownUrl(url, short ? origin : null);
  if (!isLink) return <span class="url">{text}</span>;
  return (
    <a class="url" href={app?.pageHref(url) ?? url} rel="noreferrer">
      {text}
    </a>
  );
}

/** What a short `Url` renders outside the web app. */
export function shortUrlMarkup(url: string, origin: string): string {
  const { text, isLink } = shownUrl(url, origin);
  if (!isLink) return `<span class="url">${escaped(text)}</span>`;
  return `<a class="url" href="${escaped(url)}" rel="noreferrer">${escaped(text)}</a>`;
}

export type Tone = Severity | 'good' | 'plain';

export function toneOfStatus(status: number | null): Tone {
  if (status === null || status >= 400) return 'error';
  return status >= 200 && status < 300 ? 'good' : 'notice';
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Status({ status }: { status: number | null }) {
  if (status === null) return <Badge tone="plain">No status</Badge>;
  return <Badge tone={toneOfStatus(status)}>{status}</Badge>;
}

/** Says how many of a list are not shown, and where they are. `filter` finds them in the web app. */
export function LeftOut(props: { count: number; file: string; filter?: Record<string, string> }) {
  const { count, file, filter } = props;
  const app = useContext(InApp);
  if (count <= 0) return null;
  if (app !== null) {
    return (
      <p class="left-out">
        <a href={app.rowsHref(file, filter)}>See {formatNumber(count)} more</a>
      </p>
    );
  }
  return (
    <p class="left-out">
      {formatNumber(count)} more {count === 1 ? 'is' : 'are'} in <code>{file}</code>.
    </p>
  );
}

/** Our own wording, in which `backticks` mark code. */
export function Prose({ text }: { text: string }) {
  return (
    <>{text.split('`').map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>
  );
}

export function SegmentName({ name }: { name: string }) {
  return <bdi class="badge plain segment">{name}</bdi>;
}

export function CheckNames(props: { codes: string[]; checks: ReadonlyMap<string, CheckInfo> }) {
  return <>{props.codes.map((code) => props.checks.get(code)?.title ?? code).join('; ')}</>;
}
