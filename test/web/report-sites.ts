import { page, redirect, sitemap, text } from '../support/replies.js';
import { serveSite } from '../support/site.js';
import { audit, finding, page as pageRow, times } from '../results/sample-audit.js';

export const MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
export const ODD_PATH = `/odd/${encodeURIComponent(MARKUP)}?q='"><b>`;
export const SCRIPT_URL = 'javascript:window.ran=1';

const ESCAPED = MARKUP.replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const alternate = (language, href) =>
  `<link rel="alternate" hreflang="${language}" href="${href}">`;

/** A site on two hosts with markup wherever a crawl takes text from. */
export async function serveOddSite() {
  const blog = await serveSite({ '/': page([], { title: 'The blog' }) });
  const site = await serveSite({});
  const odd = new URL(ODD_PATH, site.origin);
  const docs = ['/docs/', '/docs/api/one', '/docs/api/two', '/docs/gone', '/docs-old'];
  Object.assign(site.routes, {
    '/robots.txt': text('User-agent: *\nDisallow: /private'),
    '/sitemap.xml': sitemap([`${site.origin}/de`]),
    '/': page([odd.href, '/de', '/old', '/away', '/private', '/busy', ...docs], {
      title: 'Home',
      head: alternate('de', `${site.origin}/de`) + alternate(ESCAPED, `${site.origin}/de`),
      body: `<a href="${SCRIPT_URL}">run</a> <a href="${odd.href}">${ESCAPED}</a>`,
    }),
    [odd.pathname + odd.search]: page(['/'], {
      title: `=1+1 ${ESCAPED}`,
      head: `<meta name="description" content="${ESCAPED}"><link rel="canonical" href="${SCRIPT_URL}">`,
      body: `<p class="price">${ESCAPED}</p>`,
    }),
    '/de': page(['/'], { title: 'Startseite', body: '<p class="price">9 Euro</p> Versand' }),
    '/old': redirect('/older'),
    '/older': redirect('/docs/gone', 302),
    '/away': redirect(SCRIPT_URL),
    '/busy': { status: 403, headers: { 'cf-mitigated': 'challenge' }, body: 'Wait' },
    '/docs/': page(['/'], { title: 'Manual' }),
    '/docs/api/one': page(['/'], { title: 'Brewing calls' }),
    '/docs/api/two': page(['/docs/api/one'], { title: 'Second call' }),
    '/docs-old': page(['/'], { title: 'Earlier manual' }),
  });
  return { site, blog, oddUrl: odd.href };
}

/** An analysis of that many pages in 50 folders, of which every tenth answers 404. */
export function largeAnalysis(count) {
  const pathOf = (at) => `/aisle-${at % 50}/item-${at}`;
  const pages = times(count, (at) =>
    pageRow(pathOf(at), { title: `Item ${at}`, inlinks: at, status: at % 10 === 0 ? 404 : 200 }),
  );
  const findings = times(count / 10, (at) => finding('BROKEN_INTERNAL_LINK', pathOf(10 * at)));
  return audit({ pages, findings });
}
