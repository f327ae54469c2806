import type { ExtraKind, PageVisit } from '../../facts/crawl.js';
import { directiveWith, isNofollowLink, type ResourceKind } from '../../facts/document.js';
import { isHtmlType } from '../../facts/exchange.js';
import type { MarkupFacts } from '../../facts/markup.js';
import { isHttpUrl } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';

/** The little of a page's visit that decides what is crawled next. */
export interface Leads {
  status: number | null;
  isChallenge: boolean;
  /** HTML or PDF, where `fileTypes` leaves that out. */
  isUnselectedType: boolean;
  fetchedAt: number;
  throttled: boolean;
  setsCookie: boolean;
  /** Only an http(s) URL. */
  redirectTo: string | null;
  /** Where a refresh leads. Set only in a migration check, which follows it as a redirect. */
  refreshTo?: string;
  /** In page order. */
  links: string[];
  /** Indexes into `links`: of those that are nofollow, and of those outside the link regions. */
  unfollowed: number[];
  outsideRegions: number[];
  resources: { url: string; kind: ResourceKind | ExtraKind }[];
  /** Set only for HTML that was served with a 200. */
  declaresIcon?: boolean;
  canonicals: string[];
  alternates: string[];
}

function extrasOf({ media = [], icons = [], socialImage }: MarkupFacts): Leads['resources'] {
  const extra = (url: string, kind: ExtraKind) => ({ url, kind });
  return [
    ...media.flatMap(({ url, kind }) =>
      kind === 'iframe' ? [] : extra(url, kind === 'font' ? kind : 'media'),
    ),
    ...icons.map((url) => extra(url, 'icon')),
    ...(socialImage?.url ? [extra(socialImage.url, 'social-image')] : []),
  ];
}

export function leadsOf(
  { exchange, document, outsideRegions = [] }: PageVisit,
  { followNofollow, fileTypes, staging, migration }: Settings,
): Leads {
  const { challenge, redirectTo, contentType, fetchedAt, throttled, setsCookie } = exchange;
  const type = isHtmlType(contentType) ? 'html' : contentType === 'application/pdf' ? 'pdf' : null;
  const leads: Leads = {
    status: challenge === null ? exchange.status : null,
    isChallenge: challenge !== null,
    isUnselectedType: document !== null && type !== null && !fileTypes.includes(type),
    fetchedAt,
    throttled,
    setsCookie,
    redirectTo:
      challenge === null && redirectTo !== null && isHttpUrl(redirectTo) ? redirectTo : null,
    links: [],
    unfollowed: [],
    outsideRegions,
    resources: [],
    canonicals: [],
    alternates: [],
  };
  if (document === null) return leads;

  const { linkTargets, refresh, resources, html } = document;
  if (migration.length > 0 && refresh !== null) leads.refreshTo = refresh.url;
  leads.links = refresh === null ? linkTargets : [...linkTargets, refresh.url];
  const markup = html?.markup;
  leads.resources = markup === undefined ? resources : [...resources, ...extrasOf(markup)];
  if (html !== null && exchange.status === 200)
    leads.declaresIcon = markup?.icons !== undefined || markup?.hasInlineIcon === true;
  leads.alternates = document.alternates.map(({ url }) => url);
  leads.canonicals = document.canonicals.flatMap(({ place, url }) =>
    place === 'body' || url === null ? [] : [url],
  );
  if (followNofollow) return leads;

  const isFollowed = new Uint8Array(linkTargets.length);
  // A staging site's blanket noindex usually comes with a blanket nofollow.
  const isSetAside =
    staging.setAsideBlocks && directiveWith('noindex', document.directives) !== undefined;
  if (isSetAside || directiveWith('nofollow', document.directives) === undefined) {
    for (const link of document.links) if (!isNofollowLink(link)) isFollowed[link.target] = 1;
  }
  for (let at = isFollowed.indexOf(0); at !== -1; at = isFollowed.indexOf(0, at + 1))
    leads.unfollowed.push(at);
  return leads;
}
