import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { AuditBuilder } from '../../lib/audit/audit.js';
import { forEachLink } from '../../lib/audit/link-list.js';
import { analyse, at, audit, CHALLENGE, crawlOf, linked, many, NOINDEX } from './made-up-crawl.js';

const PATHS = [
  '/',
  '/a',
  '/b',
  '/~c',
  '/d',
  '/d?page=2',
  '/en/',
  '/private',
  'https://other.test/',
];
const anyUrl = fc.constantFrom(...PATHS, '/%7Ec', '/~unseen', '/%7Eunseen', '/%7eunseen');
const someUrls = fc.array(anyUrl, { maxLength: 3 });
const anyLink = fc.record(
  { to: anyUrl, text: fc.constantFrom('', 'one', 'two'), rel: fc.constant('nofollow') },
  { requiredKeys: ['to'] },
);
const anyPage = fc.record(
  {
    links: fc.array(anyLink, { minLength: 2, maxLength: 6 }),
    images: someUrls,
    canonicals: someUrls,
    alternates: someUrls,
    next: anyUrl,
    title: fc.constantFrom(null, 'Tea', 'TEA'),
    notAuditedBecause: fc.constant('crawl-only'),
    rules: fc.constantFrom(['noindex'], ['nofollow'], []),
  },
  { requiredKeys: ['links'] },
);
const anySpec = fc.oneof(
  { weight: 4, arbitrary: anyPage },
  fc.record({ to: anyUrl }),
  fc.constantFrom(
    { status: 404 },
    { status: 500 },
    { status: 302 },
    { fails: 'timeout' },
    CHALLENGE,
  ),
  fc.constant({ skip: 'max-pages' }),
  fc.record({ skip: fc.constant('rewritten'), sameAs: anyUrl }),
);
const anySite = fc.record(Object.fromEntries(PATHS.map((path) => [path, anySpec])));

function written(result) {
  const links = [];
  forEachLink(result.links(), (...link) => links.push(link));
  return JSON.stringify({ ...result, links }, (_key, part) =>
    typeof part === 'function' ? [...part()] : part,
  );
}

describe('on random sites', () => {
  const options = { seed: 7, numRuns: 100 };
  const robots = 'User-agent: Googlebot\nDisallow: /private\nDisallow: /~';

  test('the order in which pages arrive changes nothing', () => {
    const anyOrder = fc.shuffledSubarray(PATHS.map(at), { minLength: PATHS.length });
    const property = fc.property(anySite, someUrls, anyOrder, (site, listed, order) => {
      const crawl = crawlOf(site, { robots, sitemaps: { '/map.xml': listed } });
      const place = ({ exchange }) => order.indexOf(exchange.url);
      const visits = crawl.visits.toSorted((one, other) => place(one) - place(other));
      expect(written(analyse({ ...crawl, visits }))).toBe(written(analyse(crawl)));
    });
    fc.assert(property, options);
  });

  test('times and tries change no fault, and not the score', () => {
    const steady = ({ score, checks, findings }) => {
      const timing = checks.filter(({ nature }) => nature === 'timing').map(({ code }) => code);
      return { score, findings: findings.filter(({ code }) => !timing.includes(code)) };
    };
    const property = fc.property(anySite, (site) => {
      const crawl = crawlOf(site, { robots });
      const before = steady(analyse(crawl));
      crawl.visits.forEach(({ exchange }, n) => {
        Object.assign(exchange, { tries: 3, firstByteMs: 3 ** n, totalMs: 9e3, fetchedAt: n });
      });
      expect(steady(analyse(crawl))).toEqual(before);
    });
    fc.assert(property, options);
  });

  test('depths agree with relaxing every link until nothing changes', () => {
    const property = fc.property(anySite, (site) => {
      const steps = Object.entries(site).flatMap(([from, spec]) => {
        if (spec.to) return [{ from, to: spec.to, cost: 0 }];
        if (spec.sameAs && from.startsWith('/')) return [{ from, to: spec.sameAs, cost: 0 }];
        if (!from.startsWith('/') || spec.rules?.includes('nofollow')) return [];
        return (spec.links ?? [])
          .filter(({ rel }) => !rel)
          .map(({ to }) => ({ from, to, cost: 1 }));
      });
      const best = { [at('/')]: 0 };
      for (let round = 0; round < PATHS.length; round++) {
        for (const { from, to, cost } of steps) {
          const target = at(decodeURI(to));
          best[target] = Math.min(best[target] ?? Infinity, (best[at(from)] ?? Infinity) + cost);
        }
      }
      for (const { url, depth } of audit(site).pages()) {
        expect(depth ?? Infinity).toBe(best[url] ?? Infinity);
      }
    });
    fc.assert(property, options);
  });
});

test('findings go by severity, then blockers, then number, then crawl order', () => {
  const site = {
    '/': { ...NOINDEX, links: ['/z', '/y', '/gone'] },
    '/gone': { status: 404 },
    '/y': { title: null, h1: [] },
    '/z': { title: null, canonical: { href: 'file:///z', fault: 'not-http' } },
  };
  expect(audit(site).findings.map(({ code, url }) => [code, url])).toEqual([
    ['SITE_NOINDEX', at('/')],
    ['TITLE_MISSING', at('/y')],
    ['TITLE_MISSING', at('/z')],
    ['BROKEN_INTERNAL_LINK', at('/gone')],
    ['PAGE_WEAKLY_LINKED', at('/y')],
    ['PAGE_WEAKLY_LINKED', at('/z')],
    ['CANONICAL_INVALID', at('/z')],
    ['H1_MISSING', at('/y')],
  ]);
});

test('the tables can be read again and again', () => {
  const result = audit(linked({ '/a': { skip: 'max-pages' }, 'https://other.test/': {} }));
  expect(written(result)).toBe(written(result));
});

test('a crawl without pages has an empty audit', () => {
  const { score, findings, pages } = audit({});
  expect({ score, findings, pages: [...pages()] }).toEqual({
    score: null,
    findings: [],
    pages: [],
  });
});

test('a page that is missing, unknown or added twice is an error', () => {
  const { outline, visits, settings } = crawlOf({ '/': {} });
  const builder = new AuditBuilder(outline, settings);
  expect(() => builder.finish()).toThrow('never added');
  expect(() => builder.addPage(crawlOf({ '/a': {} }).visits[0])).toThrow('not a page');
  builder.addPage(visits[0]);
  expect(() => builder.addPage(visits[0])).toThrow('twice');
});

test('large groups, long series and long chains are counted right', () => {
  const size = 4000;
  const { findings } = audit({
    ...many(size, { title: 'Tea', links: ['/gone'] }),
    ...many(size, (n) => ({ title: 'Tea', next: `/s${n + 1}` }), '/s'),
    ...many(size, (n) => ({ to: `/r${n + 1}` }), '/r'),
    '/gone': { status: 404 },
  });
  const evidenceOf = (code) =>
    findings.filter((each) => each.code === code).map((each) => each.evidence);
  expect(evidenceOf('BROKEN_INTERNAL_LINK')).toMatchObject([{ linkedFromCount: size }]);
  expect(evidenceOf('REDIRECT_INVALID')).toHaveLength(1);
  const duplicates = evidenceOf('TITLE_DUPLICATE');
  expect(duplicates).toHaveLength(2 * size);
  expect([duplicates[0].groupSize, duplicates.at(-1).groupSize]).toEqual([2 * size, size + 1]);
});
