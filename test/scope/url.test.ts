import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { movesScope } from '../../lib/scope/hosts.js';
import { hasCredentials, hostOf, originOf, urlKey } from '../../lib/scope/url.js';
import { holds } from '../support/property.js';

const urls = fc
  .webUrl({
    withQueryParameters: true,
    authoritySettings: { withPort: true, withUserInfo: true, withIPv6: true },
  })
  .filter((url) => URL.canParse(url))
  .map((url) => new URL(url));

test('slicing a URL agrees with parsing it', () => {
  const agrees = fc.property(urls, (url) => {
    expect([hostOf(url.href), originOf(url.href), hasCredentials(url.href)]).toEqual([
      url.host,
      url.origin,
      url.username !== '' || url.password !== '',
    ]);
  });
  holds(agrees, 300);
});

// RFC 3986, section 6.2.2.
test.each([
  ['/caf%c3%a9', '/caf%C3%A9', true],
  ['/%7Euser/%41', '/~user/A', true],
  ['/a%2Fb', '/a/b', false],
  ['/a%2541', '/aA', false],
  ['/a', '/A', false],
  ['/a', '/a/', false],
])('%s and %s are the same page: %s', (one, other, isSame) => {
  expect(urlKey(`https://a.test${one}`) === urlKey(`https://a.test${other}`)).toBe(isSame);
});

test.each([
  ['https://www.shop.test/en/', true],
  ['http://shop.test:8080/', true],
  ['https://shop.test.evil.test/', false],
  ['https://login.shop.test/', false],
  ['https://me@shop.test/', false],
  ['ftp://shop.test/', false],
])('a start URL on shop.test that redirects to %s moves the scope: %s', (target, moves) => {
  expect(movesScope('http://shop.test/', target)).toBe(moves);
});
