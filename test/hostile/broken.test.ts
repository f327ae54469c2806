import { once } from 'node:events';
import http from 'node:http';
import zlib from 'node:zlib';
import { expect, test } from '@jest/globals';
import { authority, selfSigned } from '../support/certificate.js';
import { makePdf } from '../support/pdf.js';
import { flatSite, numbered, page, redirect, sitemap, text } from '../support/replies.js';
import { serveSite } from '../support/site.js';
import { auditUnderCap, columnsOf, findingsOn, outcomesOn } from './capped-audit.js';
import {
  dripping,
  drippingBytes,
  encoded,
  endless,
  entityBomb,
  gzipTimes,
  PDF,
  raw,
  resetAfter,
  typed,
  URLSET,
  XML,
} from './misbehaviour.js';

const CAP = { heapMb: 96, peakMb: 260 };
const titled = (title, links = [], body = '') => page(links, { title, body });
const markup = (title) => titled(title).body;
const HALF = '<!doctype html><html><head>';
const UNREACHABLE = 'PAGE_UNREACHABLE';
const TIMED_OUT = 'PAGE_TIMED_OUT';
const chunked = (body) => raw(['Transfer-Encoding: chunked'], body);
const gzipped = zlib.gzipSync(markup('Never seen'));

const PAGES = columnsOf({
  '/silent': [() => undefined, 'timeout', TIMED_OUT],
  '/drips': [dripping(HALF), 'timeout', TIMED_OUT],
  '/drips-headers': [drippingBytes('HTTP/1.1 200 OK\r\n', 'X-More: 1\r\n'), 'timeout', TIMED_OUT],
  '/only-hints': [drippingBytes('', 'HTTP/1.1 103 Early Hints\r\n\r\n'), 'timeout', TIMED_OUT],
  '/drips-404': [dripping(HALF, undefined, { status: 404 }), 404, 'BROKEN_INTERNAL_LINK'],
  '/endless-404': [endless(HALF, 'tea ', undefined, { status: 404 }), 404, 'BROKEN_INTERNAL_LINK'],
  '/drips-301': [
    dripping(HALF, undefined, { status: 301, location: '/fine' }),
    301,
    'INTERNAL_LINK_REDIRECTS',
  ],
  '/drips.mp4': [dripping('', 'video/mp4'), 'timeout'],
  '/drips.pdf': [dripping('%PDF-1.4\n', PDF), 'too-slow'],
  '/half.pdf': [typed(PDF, makePdf().subarray(0, 100)), 'broken'],
  '/reset': [resetAfter(HALF), 'cut-short', UNREACHABLE],
  '/reset-at-once': [({ socket }) => void socket.resetAndDestroy(), 'reset', UNREACHABLE],
  '/length-too-long': [raw(['Content-Length: 9999'], HALF), 'cut-short', UNREACHABLE],
  '/length-of-terabytes': [raw([`Content-Length: ${2 ** 50}`], HALF), 'cut-short', UNREACHABLE],
  '/length-too-short': [
    raw([`Content-Length: ${markup('Short').length}`], `${markup('Short')}<a href=/in>`),
    'Short',
  ],
  '/length-negative': [raw(['Content-Length: -5'], markup('Negative')), 'Negative'],
  '/lengths-differ': [
    raw(['Content-Length: 5', 'Content-Length: 7'], HALF),
    'protocol',
    UNREACHABLE,
  ],
  '/chunk-unsized': [chunked(`zz\r\n${HALF}`), 'protocol', UNREACHABLE],
  '/chunk-of-exabytes': [chunked(`fffffffffffffff\r\n${HALF}`), 'cut-short', UNREACHABLE],
  '/not-gzip': [encoded('gzip', markup('Never seen')), 'undecodable', UNREACHABLE],
  '/not-brotli': [encoded('br', gzipped), 'undecodable', UNREACHABLE],
  '/half-gzip': [encoded('gzip', gzipped.subarray(0, 40)), 'undecodable', UNREACHABLE],
  '/zstd': [
    encoded('zstd', Buffer.from('28b52ffd2003190000746561', 'hex')),
    'undecodable',
    UNREACHABLE,
  ],
  '/four-layers': [encoded('gzip, gzip, gzip, gzip', gzipTimes(4, markup('Four'))), 'Four'],
  '/fifty-layers': [
    encoded(Array(50).fill('gzip').join(), gzipTimes(50, HALF)),
    'undecodable',
    UNREACHABLE,
  ],
  '/unknown-charset': [typed('text/html; charset=tea-8', markup('Charset')), 'Charset'],
  '/large-headers': [
    raw(
      numbered(4000, 'X-Tea-').map((name) => `${name}: ${'a'.repeat(40)}`),
      markup('Headers'),
    ),
    'Headers',
  ],
  '/huge-header': [raw([`X-Tea: ${'a'.repeat(3_000_000)}`], HALF), 'protocol', UNREACHABLE],
  '/huge-status': [raw([], markup('Status'), `HTTP/1.1 200 ${'OK'.repeat(1_000_000)}`), 'Status'],
  '/huge-host': [
    raw([`Location: //${'%E8%8C%B6'.repeat(20_000)}/`], '', 'HTTP/1.1 301 Moved'),
    301,
    'REDIRECT_INVALID',
  ],
  '/upgrade': [
    raw(['Upgrade: tea', 'Connection: upgrade'], '', 'HTTP/1.1 101 Switching'),
    'reset',
    UNREACHABLE,
  ],
  '/not-http': [({ socket }) => void socket.end('220 mail ready\r\n'), 'protocol', UNREACHABLE],
  '/fine': [titled('Fine'), 'Fine'],
});

/** Files whose status came: a body that then stalls or breaks does not make them missing. */
const FILES = {
  '/drips.png': dripping('', 'image/png'),
  '/silent.png': () => undefined,
  '/reset.js': resetAfter('tea', 'text/javascript'),
  '/not-gzip.css': encoded('gzip', 'a {}', 'text/css'),
};

async function siteOfBrokenPages() {
  const outside = await serveSite({ '/drips': dripping(HALF), '/reset': resetAfter(HALF) });
  const links = [
    ...Object.keys(PAGES.routes),
    `${outside.origin}/drips`,
    `${outside.origin}/reset`,
  ];
  const files =
    '<img src=/drips.png alt=""><img src=/silent.png alt=""><script src=/reset.js></script><link rel=stylesheet href=/not-gzip.css>';
  const site = await serveSite({
    '/': titled('Home', links, `<footer>${files}</footer>`),
    ...PAGES.routes,
    ...FILES,
  });
  return { site, outside };
}

async function siteOfBrokenSources() {
  const site = await serveSite({
    '/': titled('Sources', ['/listed', '/unlisted']),
    '/listed': titled('Listed'),
    '/unlisted': titled('Unlisted'),
  });
  const at = (...paths) => paths.map((path) => site.origin + path);
  const files = {
    '/drips.xml': dripping(URLSET, XML),
    '/reset.xml': resetAfter(URLSET, XML),
    '/not-gzip.xml': encoded('gzip', URLSET, XML),
    '/half.xml.gz': typed('application/gzip', zlib.gzipSync(sitemap(at('/')).body).subarray(0, 60)),
    '/entities.xml': typed(
      XML,
      entityBomb(
        'urlset',
        (entity) => `<urlset><url><loc>${site.origin}/${entity}</loc></url></urlset>`,
      ),
    ),
    '/outside-entity.xml': typed(
      XML,
      `<!DOCTYPE urlset [<!ENTITY e SYSTEM "${site.origin}/entity">]><urlset>&e;</urlset>`,
    ),
    '/index.xml': sitemap(at('/index.xml', '/other-index.xml'), { index: true }),
    '/round.xml': redirect('/round.xml'),
  };
  Object.assign(site.routes, files, {
    '/robots.txt': text(
      at(...Object.keys(files))
        .map((url) => `Sitemap: ${url}\n`)
        .join(''),
    ),
    '/other-index.xml': sitemap(at('/index.xml', '/good.xml'), { index: true }),
    '/good.xml': sitemap(at('/', '/listed')),
    '/drips.rss': dripping('<rss>', XML),
    '/reset.rss': resetAfter('<rss>', XML),
    '/entities.rss': typed(
      XML,
      entityBomb('rss', (entity) => `<rss><title>${entity}</title></rss>`),
    ),
  });
  return { site, feedUrls: at('/drips.rss', '/reset.rss', '/entities.rss') };
}

test('every transfer that stalls or breaks is named, and nothing else is lost or blamed', async () => {
  const { site, outside } = await siteOfBrokenPages();
  const sources = await siteOfBrokenSources();
  const closed = await Promise.all(
    [dripping('User-agent: *\n', 'text/plain'), resetAfter('User-agent: *\n', 'text/plain')].map(
      (robots, at) =>
        serveSite({ '/robots.txt': robots, '/': titled(`Closed ${at}`, ['/behind']) }),
    ),
  );
  const startUrls = [site, sources.site, ...closed].map(({ origin }) => origin);
  const audit = await auditUnderCap(
    { startUrls, feedUrls: sources.feedUrls, pageTimeoutSeconds: 5, concurrency: 32 },
    CAP,
  );

  expect(outcomesOn(site, audit)).toEqual({ '/': 'Home', ...PAGES.outcomes });
  expect(findingsOn(site, audit)).toEqual({
    ...PAGES.findings,
    '/sitemap.xml': ['SITEMAP_NOT_FOUND'],
  });
  expect(findingsOn(outside, audit)).toEqual({});

  expect(outcomesOn(sources.site, audit)).toEqual({
    '/': 'Sources',
    '/listed': 'Listed',
    '/unlisted': 'Unlisted',
  });
  // The unread files may list /unlisted.
  expect(findingsOn(sources.site, audit)).toEqual({
    '/half.xml.gz': ['SITEMAP_BROKEN_XML'],
    '/entities.xml': ['SITEMAP_BROKEN_XML'],
    '/outside-entity.xml': ['SITEMAP_BROKEN_XML'],
    '/index.xml': ['SITEMAP_ENTRY_INVALID'],
    '/other-index.xml': ['SITEMAP_ENTRY_INVALID'],
    '/round.xml': ['SITEMAP_NOT_FOUND'],
  });
  const asked = sources.site.requests.map(({ url }) => url);
  expect(asked.filter((url) => /^\/(?:index\.xml|entity)$/.test(url))).toEqual(['/index.xml']);
  expect(audit.summary.notes).toEqual([
    expect.stringMatching(/drips\.rss could not be read: timeout/),
    expect.stringMatching(/reset\.rss could not be read: cut-short/),
    expect.stringMatching(/entities\.rss could not be read: .*document type/),
    expect.stringMatching(/^3 sitemaps .*drips\.xml \(timeout\).*\(cut-short\).*\(undecodable\)/),
    expect.stringMatching(/2 PDFs could not be read/),
  ]);

  for (const each of closed) {
    expect(findingsOn(each, audit)).toEqual({ '/': ['ROBOTS_TXT_UNREACHABLE'] });
    expect(audit.skipped).toContainEqual(
      expect.objectContaining({ url: `${each.origin}/behind`, reason: 'robots-unreachable' }),
    );
  }
});

/** Takes its server down for three seconds at the twentieth page, open connections and all. */
async function siteThatGoesDown(routes) {
  let served = 0;
  const server = http.createServer(({ url }, response) => {
    if (url.startsWith('/p') && ++served === 20) {
      server.close().closeAllConnections();
      setTimeout(() => server.listen(port, '127.0.0.1'), 3000);
      return;
    }
    response
      .writeHead(url in routes ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' })
      .end(routes[url]?.body);
  });
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { origin: `http://127.0.0.1:${port}`, server };
}

/** Sets 150 new cookies with every page, and refuses a request that brings more than a browser keeps. */
function cookieFlood(routes) {
  const flooding = ([path, reply]) => [
    path,
    ({ headers: { cookie = '' } }) =>
      cookie.split(';').length > 180 || cookie.includes('large')
        ? { status: 400 }
        : {
            ...reply,
            headers: {
              'set-cookie': [
                ...numbered(150, `c${path.slice(1)}-`).map((name) => `${name}=1`),
                `large=${'a'.repeat(5000)}`,
              ],
            },
          },
  ];
  return Object.fromEntries(Object.entries(routes).map(flooding));
}

test('bad certificates are told apart, and a site that goes down and comes back is whole', async () => {
  const { ca, issue } = authority();
  const certificates = {
    expired: issue('expired.test', { days: [-30, -1] }),
    'not-yet-valid': issue('not-yet-valid.test', { days: [1, 30] }),
    'wrong-name': issue('another.test'),
    'missing-intermediate': issue('missing-intermediate.test', { isAlone: true }),
    untrusted: selfSigned().tls,
  };
  const hosts = await Promise.all(
    Object.entries(certificates).map(async ([fault, tls]) => {
      const site = await serveSite({ '/': titled(fault) }, { tls });
      return { ...site, fault, origin: `https://${fault}.test:${site.port}` };
    }),
  );
  const site = await siteThatGoesDown(flatSite(60));
  const flooded = await serveSite(
    cookieFlood({
      '/': titled('Flood', ['/a']),
      '/a': titled('Flood a', ['/b']),
      '/b': titled('Flood b'),
    }),
  );
  const audit = await auditUnderCap(
    {
      startUrls: [site, flooded, ...hosts].map(({ origin }) => origin),
      resolve: hosts.map(({ fault, port }) => `${fault}.test:${port}:127.0.0.1`),
      ca,
      cookies: true,
      sitemaps: false,
    },
    CAP,
  );
  site.server.close();

  for (const host of hosts) {
    const about = audit.findings.filter(({ url }) => url.startsWith(host.origin));
    expect(about).toMatchObject([
      { code: 'TLS_CERTIFICATE_INVALID', evidence: { problem: host.fault } },
    ]);
    expect(host.requests).toEqual([]);
  }
  expect(Object.values(outcomesOn(site, audit)).slice(1)).toEqual(numbered(60));
  expect(findingsOn(site, audit)).toEqual({});
  expect(outcomesOn(flooded, audit)).toEqual({ '/': 'Flood', '/a': 'Flood a', '/b': 'Flood b' });
  expect(audit.summary.state).toBe('completed');
});
