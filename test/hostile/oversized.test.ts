import zlib from 'node:zlib';
import { expect, test } from '@jest/globals';
import { IS_LONG, longTest } from '../support/long.js';
import { makePdf, pdfStream } from '../support/pdf.js';
import { numbered, page, sitemap, text } from '../support/replies.js';
import { serveSite } from '../support/site.js';
import { auditUnderCap, columnsOf, findingsOn, outcomesOn } from './capped-audit.js';
import {
  brotliBomb,
  deflateBomb,
  encoded,
  endless,
  endlessNothing,
  entityBomb,
  gzipBomb,
  gzipTimes,
  PDF,
  typed,
  URLSET,
  XML,
} from './misbehaviour.js';

const LONG_ENOUGH_MS = 280_000;
const PATIENT = { pageTimeoutSeconds: 200, external: false };
const HALF = '<!doctype html><html><head>';
const XHTML = 'application/xhtml+xml';
const TOO_LARGE = ['too-large', 'PAGE_TOO_LARGE'];
const titled = (title, body = '', links = []) => page(links, { title, body });
const repeated = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');
const robotsFor = (origin, paths) => paths.map((path) => `Sitemap: ${origin}${path}\n`).join('');

async function expectBombsDefused(limits, cap) {
  const brotli = await brotliBomb(URLSET, cap.peakMb);
  const { routes, outcomes, findings } = columnsOf({
    '/endless': [endless(HALF, '<p>tea'), ...TOO_LARGE],
    '/endless-nothing': [endlessNothing(), ...TOO_LARGE],
    '/gzip': [encoded('gzip', gzipBomb(HALF)), ...TOO_LARGE],
    '/deflate': [encoded('deflate', deflateBomb(HALF)), ...TOO_LARGE],
    '/brotli': [encoded('br', brotli), ...TOO_LARGE],
    '/stacked': [
      encoded('gzip, gzip, br', zlib.brotliCompressSync(gzipTimes(1, gzipBomb(HALF, 10_240)))),
      ...TOO_LARGE,
    ],
    '/endless.pdf': [endless('%PDF-1.4\n', '%tea\n', PDF), 'too-large'],
    '/bomb.pdf': [encoded('gzip', gzipBomb('%PDF-1.4\n'), PDF), 'too-large'],
    '/endless.mp4': [endless('', 'tea', 'video/mp4'), 200],
    '/fine': [titled('Fine'), 'Fine'],
  });
  const files = '<footer><img src=/endless.png alt=""><script src=/bomb.js></script></footer>';
  const site = await serveSite({
    ...routes,
    '/': titled('Home', files, Object.keys(routes)),
    '/endless.png': endless('', 'tea', 'image/png', { 'cache-control': 'max-age=31536000' }),
    '/bomb.js': encoded('gzip', gzipBomb(''), 'text/javascript'),
  });
  const opening = (path) => `${URLSET}<url><loc>${site.origin}${path}</loc></url>`;
  const sitemaps = {
    '/endless.xml': endless(opening('/a'), `<!-- ${'tea '.repeat(99)}-->`, XML),
    '/gzip.xml': encoded('gzip', gzipBomb(opening('/b')), XML),
    '/deflate.xml': encoded('deflate', deflateBomb(URLSET), XML),
    '/brotli.xml': encoded('br', brotli, XML),
    '/file.xml.gz': typed('application/gzip', gzipBomb(opening('/c'))),
    '/stacked.xml.gz': encoded('gzip', gzipTimes(3, gzipBomb(opening('/d'))), 'application/gzip'),
  };
  const listed = ['/a', '/b', '/c', '/d'];
  for (const path of listed) site.routes[path] = titled(`Listed ${path}`);
  Object.assign(site.routes, sitemaps, {
    '/robots.txt': endless(robotsFor(site.origin, Object.keys(sitemaps)), '# tea\n', 'text/plain'),
    '/endless.rss': endless('<rss><channel><title>', 'tea ', XML),
  });
  const other = await serveSite({
    '/robots.txt': encoded('gzip', gzipBomb('User-agent: *\nDisallow: /barred\n'), 'text/plain'),
    '/': titled('Other', '', ['/barred']),
  });
  const startUrls = [site.origin, other.origin];
  const audit = await auditUnderCap(
    { ...PATIENT, ...limits, startUrls, feedUrls: [`${site.origin}/endless.rss`] },
    cap,
  );

  expect(outcomesOn(site, audit)).toEqual({
    '/': 'Home',
    ...outcomes,
    ...Object.fromEntries(listed.map((path) => [path, `Listed ${path}`])),
  });
  expect(findingsOn(site, audit)).toEqual({
    ...findings,
    ...Object.fromEntries(Object.keys(sitemaps).map((path) => [path, ['SITEMAP_TOO_LARGE']])),
    '/': ['ROBOTS_TXT_TOO_LARGE'],
    '/bomb.js': ['SCRIPT_OR_STYLE_OVER_LIMIT'],
  });
  expect(findingsOn(other, audit)['/']).toEqual([
    'LINKED_URL_BLOCKED_BY_ROBOTS',
    'ROBOTS_TXT_TOO_LARGE',
  ]);
  expect(audit.summary.notes).toEqual([
    expect.stringMatching(/endless\.rss .*too large/),
    expect.stringMatching(/2 PDFs could not be read/),
  ]);
}

test('bombs and endless bodies stop at their limits', () =>
  expectBombsDefused(
    { maxPageBytes: 3_000_000, maxSitemapBytes: 3_000_000 },
    { heapMb: 96, peakMb: 300 },
  ));

longTest(
  'bombs and endless bodies stop at the default limits, within the memory of a leg on Lambda',
  () => expectBombsDefused({}, { heapMb: 256, peakMb: 1024 }),
  LONG_ENOUGH_MS,
);

const MANY = 100_000;
const LINKS = IS_LONG ? MANY : 10_000;
const LAST = (name) => `<a href="/after-${name}">Last</a>`;

test(
  'masses of links or levels are read to the end, and selectors say what they could not see',
  async () => {
    const deep = `${'<div>'.repeat(MANY)}${LAST('deep')}`;
    const { routes, outcomes, findings } = columnsOf({
      '/links': [
        titled('Links', `${repeated(LINKS, (at) => `<a href=/x/${at}>a</a>`)}${LAST('links')}`),
        'Links',
        ...(IS_LONG ? ['HTML_OVER_INDEX_LIMIT'] : []),
      ],
      '/deep': [titled('Deep', deep), 'Deep'],
      '/deep.xhtml': [typed(XHTML, titled('Deep XML', '<div>'.repeat(MANY)).body), 'Deep XML'],
      '/entities.xhtml': [
        typed(
          XHTML,
          entityBomb('html', (entity) => titled('Entities', entity).body.slice(15)),
        ),
        'Entities',
      ],
      '/deep-json': [
        titled(
          'JSON',
          `<script type="application/ld+json">${'['.repeat(MANY)}${']'.repeat(MANY)}</script>`,
        ),
        'JSON',
      ],
      '/long-url': [titled('Long URL', `<a href="/${'a'.repeat(MANY)}">a</a>`), 'Long URL'],
    });
    const site = await serveSite({
      ...routes,
      '/robots.txt': text('User-agent: Legwork\nDisallow: /x/'),
      '/': titled('Home', '', Object.keys(routes)),
      '/after-links': titled('After links'),
      '/after-deep': titled('After deep'),
    });
    const extractions = [
      { name: 'heading', type: 'CSS', selector: 'h1' },
      { name: 'links', type: 'XPATH', selector: 'count(/html/body/a)' },
    ];
    const audit = await auditUnderCap(
      { ...PATIENT, startUrls: [site.origin], sitemaps: false, extractions },
      { heapMb: 320, peakMb: 600 },
    );

    expect(outcomesOn(site, audit)).toEqual({
      '/': 'Home',
      ...outcomes,
      '/after-links': 'After links',
      '/after-deep': 'After deep',
    });
    expect(findingsOn(site, audit)).toEqual(findings);
    expect(audit.skipped).toHaveLength(LINKS);
    const at = (path) => audit.pages.find(({ url }) => url === site.origin + path);
    expect(at('/links').extracted).toEqual({ heading: 'Heading', links: LINKS + 1 });
    for (const path of ['/deep', '/deep.xhtml']) {
      expect(at(path)).toMatchObject({
        extracted: { heading: 'Heading' },
        extractionProblems: [{ kind: 'too-large' }, { kind: 'too-large' }],
      });
    }
    expect(audit.summary.notes).toContainEqual(
      expect.stringMatching(/^1 page has URLs too long.*\/long-url/),
    );
  },
  LONG_ENOUGH_MS,
);

test('sitemaps without end stop at the entries that a run takes in, and regions name a cut page', async () => {
  const site = await serveSite({
    '/': titled('Home', '', ['/deep']),
    '/deep': titled('Deep', `${'<div>'.repeat(6000)}${LAST('deep')}`),
  });
  const paths = numbered(40, '/map-');
  site.routes['/sitemap.xml'] = sitemap(
    paths.map((path) => site.origin + path),
    { index: true },
  );
  for (const [at, path] of paths.entries()) {
    // The later ones answer first, and still the earlier ones count.
    site.routes[path] = {
      ...sitemap(numbered(100, `${site.origin}/x${path}/`)),
      delayMs: at === 0 ? 500 : 0,
    };
  }
  const settings = {
    maxSitemapEntries: 300,
    exclude: ['/x/'],
    linkRegions: ['css:body'],
    mainContentSelector: 'css:body',
  };
  const audit = await auditUnderCap(
    { ...PATIENT, startUrls: [site.origin], ...settings },
    { heapMb: 96, peakMb: 260 },
  );

  const unread = audit.skipped.filter(({ kind }) => kind === 'sitemap');
  expect(unread).toMatchObject(
    paths.slice(3).map((path) => ({
      url: site.origin + path,
      reason: 'max-sitemaps',
      setting: 'maxSitemapEntries',
    })),
  );
  expect(site.requests.filter(({ url }) => paths.includes(url)).length).toBeLessThan(8);
  expect(findingsOn(site, audit)).toEqual({});
  expect(audit.summary.notes).toEqual([
    expect.stringMatching(/^37 sitemaps were left unread.*maxSitemapEntries/),
    expect.stringMatching(/^1 page has too much markup.*\/deep/),
  ]);
});

/** A page of nearly 10 MiB, all of one kind of tag. */
function crammed(title, tag) {
  const count = Math.floor(10_000_000 / tag(999_999).length);
  return () => ({ body: `<!doctype html><title>${title}</title>${repeated(count, tag)}` });
}

async function expectCrammedPagesRead(tags, notes) {
  const routes = Object.fromEntries(
    Object.entries(tags).map(([name, tag]) => [`/${name}`, crammed(name, tag)]),
  );
  const stream = pdfStream(
    Buffer.concat([Buffer.from('789c', 'hex'), deflateBomb('', 2048)]),
    '/Filter /FlateDecode',
  );
  const site = await serveSite({
    ...routes,
    '/': titled('Home', '', [...Object.keys(routes), '/bomb.pdf']),
    '/bomb.pdf': typed(PDF, makePdf({ pages: [{ stream }] })),
    '/robots.txt': text('User-agent: Legwork\nDisallow: /x/'),
    '/behind-the-cut': titled('Behind the cut'),
  });
  site.routes['/sitemap.xml'] = sitemap([`${site.origin}/behind-the-cut`]);
  const audit = await auditUnderCap(
    { ...PATIENT, startUrls: [site.origin], resources: false },
    { heapMb: 512, peakMb: 768 },
  );

  expect(outcomesOn(site, audit)).toEqual({
    '/': 'Home',
    '/behind-the-cut': 'Behind the cut',
    '/bomb.pdf': 'too-large',
    ...Object.fromEntries(Object.keys(tags).map((name) => [`/${name}`, name])),
  });
  expect(audit.summary.findingsByCode).not.toHaveProperty('ORPHAN_PAGE');
  expect(audit.summary.notes.join('\n')).toMatch(notes);
}

longTest(
  'a page crammed with distinct links is read within the cap',
  () => expectCrammedPagesRead({ links: (at) => `<a href=/x/${at}>` }, /more links.*\/links/),
  LONG_ENOUGH_MS,
);

longTest(
  'pages crammed with other tags are read within the cap',
  () =>
    expectCrammedPagesRead(
      {
        'one-link': () => '<a href=/>',
        ids: (at) => `<p id=${at}>`,
        canonicals: (at) => `<link rel=canonical href=/x/${at}>`,
        alternates: (at) => `<link rel=alternate hreflang=en href=/x/${at}>`,
        descriptions: (at) => `<meta name=description content=${at}>`,
        robots: (at) => `<meta name=robots content=${at}>`,
        headings: () => '<h1>a</h1>',
        levels: () => '<b>',
        'json-ld': () => '<script type=application/ld+json>{}</script>',
      },
      /more links.*\n4 pages have so many canonicals.*\n.*headings.*\n.*structured data/,
    ),
  LONG_ENOUGH_MS,
);

longTest(
  'a thousand full sitemaps, and one of five million entries, fit in the memory of a leg',
  async () => {
    const site = await serveSite({ '/': titled('Home') });
    const paths = numbered(1000, '/map-');
    site.routes['/sitemap.xml'] = sitemap(
      ['/tiny.txt', ...paths].map((path) => site.origin + path),
      { index: true },
    );
    site.routes['/tiny.txt'] = endless('', 'http://a/\n', 'text/plain');
    for (const path of paths)
      site.routes[path] = () =>
        sitemap(numbered(50_000, `${site.origin}/products${path}/green-tea-`));
    const audit = await auditUnderCap(
      { ...PATIENT, startUrls: [site.origin], maxPages: 5 },
      { heapMb: 768, peakMb: 1024 },
    );

    expect(audit.summary.pagesCrawled).toBe(5);
    expect(findingsOn(site, audit)['/tiny.txt']).toContain('SITEMAP_TOO_LARGE');
    expect(audit.summary.notes).toContainEqual(
      expect.stringMatching(/^995 sitemaps were left unread/),
    );
  },
  LONG_ENOUGH_MS,
);
