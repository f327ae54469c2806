import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { identityFor, rewriterFor } from '../../lib/scope/rewrite.js';
import { resolveUrl, urlKey } from '../../lib/scope/url.js';
import { compileDomain } from '../../lib/settings/domain.js';
import { parseSettings } from '../../lib/settings/parse.js';
import { compilePattern, subjectOf } from '../../lib/settings/url-pattern.js';
import { holds } from '../support/property.js';

const settingsWith = (more) => parseSettings({ startUrls: ['shop.test'], ...more });
const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(''));

const word = joined(
  ['a', 'B', 'É', '%41', '%7e', '%2F', '%c3%89', '%zz', ' ', '+', '.', '~', '%2541'],
  4,
);
const pair = fc
  .tuple(fc.constantFrom('id', 'Ref', 'ref', 'r%65f', 'utm_a', 'q'), word)
  .map((parts) => parts.join('='));
const urls = fc
  .tuple(fc.array(word, { maxLength: 3 }), fc.array(pair, { maxLength: 4 }))
  .map(
    ([path, query]) =>
      resolveUrl(`https://shop.test/${path.join('/')}${query.length ? '?' : ''}${query.join('&')}`)
        .href,
  );

test('a key is stable, and means what its URL means', () =>
  holds(
    fc.property(urls, (url) => {
      expect(urlKey(urlKey(url))).toBe(urlKey(url));
      expect([...new URL(urlKey(url)).searchParams]).toEqual([...new URL(url).searchParams]);
      expect(urlKey(url).split('/')).toHaveLength(url.split('/').length);
    }),
  ));

test('removing parameters agrees with URLSearchParams, and respells nothing', () => {
  const rewrite = rewriterFor(settingsWith({ removeParams: 'ref, utm_*' }));
  holds(
    fc.property(urls, (url) => {
      const [before, after] = [new URL(url), new URL(rewrite(url).url)];
      expect([...after.searchParams]).toEqual(
        [...before.searchParams].filter(([name]) => !/^(ref$|utm_)/i.test(name)),
      );
      expect(after.pathname).toBe(before.pathname);
      for (const kept of after.search.slice(1).split('&')) expect(before.search).toContain(kept);
    }),
  );
});

test('rewriting gives a serialised URL that a second pass leaves alone', () => {
  const rewrite = rewriterFor(settingsWith({ removeParams: 'ref', lowercase: true }));
  holds(
    fc.property(urls, (written) => {
      const { url } = rewrite(written);
      expect(new URL(url).href).toBe(url);
      expect(rewrite(url)).toEqual({ url, by: [] });
    }),
  );
});

test('an ignored parameter never tells two URLs apart, and any other does', () => {
  const identityOf = identityFor(settingsWith({ ignoreParams: 'ref' }));
  const plus = (url, added) => `${url}${url.includes('?') ? '&' : '?'}${added}`;
  holds(
    fc.property(urls, (url) => {
      expect(identityOf(plus(url, 'REF=1'))).toBe(identityOf(url));
      expect(identityOf(plus(url, 'refer=1'))).not.toBe(identityOf(url));
    }),
  );
});

test("a wildcard agrees with JavaScript's regular expressions", () =>
  holds(
    fc.property(joined(['a', 'b', '/', '*'], 6), joined(['a', 'b', '/'], 8), (pattern, path) => {
      const matches = compilePattern(`wildcard:/${pattern}`).matches(
        subjectOf(`https://shop.test/${path}`),
      );
      expect(matches).toBe(new RegExp(`^/${pattern.replaceAll('*', '.*')}$`).test(`/${path}`));
    }),
  ));

test.each([
  ['example.com/faq/*', 'https://www.example.com/faq/a', true],
  ['example.com/faq/', 'https://shop.example.com/faq/a', false],
  ['*.example.com/*', 'https://shop.example.com/a', true],
  ['https://Example.com', 'https://example.com/', true],
  ['https://example.com/a', 'https://example.com/a/b', false],
  ['prefix:https://example.com/a', 'https://example.com/a/b', true],
  ['exact:/a', 'https://example.com/a?b', false],
  ['*/private/*', 'https://example.com/private/a', true],
  ['/shop/*/reviews', 'https://example.com/shop/a/reviews?page=2', true],
  ['bücher.example/é', 'https://xn--bcher-kva.example/%C3%A9', true],
])('%s matches %s: %s', (pattern, url, matches) => {
  expect(compilePattern(pattern).matches(subjectOf(url))).toBe(matches);
});

test.each([
  ['private', 'is not a pattern'],
  ['^/blog/.*', 'write regex:^/blog/.*'],
  ['regex:(?!a)', 'lookahead'],
  ['regex:(a', 'missing closing )'],
])('the pattern %s is refused', (pattern, message) => {
  expect(() => compilePattern(pattern)).toThrow(message);
});

// From the Public Suffix List.
test.each([
  ['me.github.io', 'docs.me.github.io', true],
  ['me.github.io', 'you.github.io', false],
  ['amazonaws.com', 'theirs.s3.amazonaws.com', false],
  ['*.blog.example.com', 'a.blog.example.com', true],
  ['example.com:8080', 'example.com', false],
])('the domain %s covers %s: %s', (domain, host, covers) => {
  expect(compileDomain(domain).covers(host)).toBe(covers);
});

test.each(['co.uk', 'github.io', 'com'])('the public suffix %s is refused', (suffix) => {
  expect(() => compileDomain(suffix)).toThrow('public suffix');
});
