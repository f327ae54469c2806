import type { PageCut } from '../facts/markup.js';
import { firstFew } from './evidence.js';
import type { Site } from './site/site.js';

const LOST: Record<PageCut, string> = {
  links: 'more links and files than are read of one page, so the later ones were not followed',
  'long-urls': 'URLs too long for a server to take, which were left out',
  metadata:
    'so many canonicals, alternates, descriptions or robots tags that only the first were read',
  images: 'so many images that only the first were checked for alt text and dimensions',
  media: 'so many videos, frames and fonts that only the first were checked',
  forms: 'so many forms that only the first were checked',
  headings: 'so many headings that only the first were read',
  'structured-data': 'so much structured data that only its first part was checked',
  tree: 'too much markup for the selectors of linkRegions or mainContentSelector to search it all',
};

function* pageNotes({ pages }: Site): Generator<string> {
  const urlsByCut = new Map(Object.keys(LOST).map((cut) => [cut, [] as string[]]));
  for (const { url, html } of pages) {
    for (const cut of html?.markup?.cuts ?? []) urlsByCut.get(cut)?.push(url);
  }
  for (const [cut, urls] of urlsByCut) {
    const subject = urls.length === 1 ? '1 page has' : `${urls.length} pages have`;
    if (urls.length > 0) yield `${subject} ${LOST[cut as PageCut]}: ${firstFew(urls)}.`;
  }
}

function* sitemapNotes({ sitemaps, outline }: Site): Generator<string> {
  const broken = sitemaps.requests.flatMap(({ chain: { end, finalUrl } }) =>
    end.kind === 'failed' && end.exchange.status === 200 ? `${finalUrl} (${end.failure.kind})` : [],
  );
  if (broken.length > 0) {
    const subject = broken.length === 1 ? '1 sitemap' : `${broken.length} sitemaps`;
    yield `${subject} answered 200 but did not arrive whole, and went unread: ${firstFew(broken)}.`;
  }
  // The indexability profile reads a sample by design, and says so itself.
  if (outline.sample) return;
  const left = outline.sitemaps.flatMap(({ skip }) =>
    skip?.reason === 'max-sitemaps' ? skip : [],
  );
  if (left.length === 0) return;
  const settings = new Set(left.map(({ setting = 'maxSitemaps' }) => setting));
  const subject = left.length === 1 ? '1 sitemap was' : `${left.length} sitemaps were`;
  yield `${subject} left unread at a limit. To read more, raise ${[...settings].join(' and ')}.`;
}

/** What a limit or a broken transfer kept from the checks, where no finding says so. */
export function limitNotes(site: Site): string[] {
  return [...sitemapNotes(site), ...pageNotes(site)];
}
