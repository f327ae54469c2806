import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { rewriterFor } from '../../lib/scope/rewrite.js';
import {
  hasCredentials,
  hostOf,
  isHttpUrl,
  originOf,
  resolveUrl,
  urlKey,
} from '../../lib/scope/url.js';
import { InputError, parseSettings } from '../../lib/settings/parse.js';
import { compilePattern, subjectOf } from '../../lib/settings/url-pattern.js';
import { holds } from '../support/property.js';
import { ends, joined, oneOf, pumped, pumps } from './mutations.js';

const BASE = 'https://shop.test/a/b?c';
const TOKENS = [
  '/',
  '//',
  '\\',
  '..',
  '.',
  '?',
  '#',
  '&',
  '=',
  '@',
  ':',
  '%',
  '%4',
  '%34',
  '%31',
  '%2e',
  '%2F',
  '%C3%89',
  '%ff',
  ';jsessionid=1',
  'ref=',
  'A',
  'É',
  'İ',
  '茶',
  '\t',
  ' ',
  'http:',
  '[::1]',
  'xn--',
  '*',
];

const references = joined(TOKENS);
const urls = references
  .map((reference) => resolveUrl(reference, BASE)?.href ?? '')
  .filter(isHttpUrl);
const settingsWith = (more) => parseSettings({ startUrls: ['shop.test'], ...more });
const bytesOf = (url) =>
  Buffer.from(
    url.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );

export function fuzzUrls() {
  const rewrite = rewriterFor(settingsWith({ removeParams: 'ref, jsessionid', lowercase: true }));

  test('a resolved URL resolves to itself, and slices as it parses', () =>
    holds(
      fc.property(urls, (url) => {
        const { host, origin, username, password } = new URL(url);
        expect(resolveUrl(url, BASE).href).toBe(url);
        expect([hostOf(url), originOf(url), hasCredentials(url)]).toEqual([
          host,
          origin,
          username + password !== '',
        ]);
      }),
    ));

  test('a key is its own key, and stands for the same bytes as its URL', () =>
    holds(
      fc.property(urls, (url) => {
        expect(urlKey(urlKey(url))).toBe(urlKey(url));
        expect(bytesOf(urlKey(url))).toEqual(bytesOf(url));
      }),
    ));

  test('rewriting stays on the origin, and is done in one pass', () =>
    holds(
      fc.property(urls, (written) => {
        const { url } = rewrite(written);
        expect(new URL(url)).toMatchObject({ href: url, origin: new URL(written).origin });
        expect(rewrite(url).by).toEqual([]);
      }),
    ));

  test.each([
    ['https://shop.test/%4%31%C3%89', 'https://shop.test/%4%31%C3%A9'],
    ['https://shop.test/a/b/..;jsessionid=1/c', 'https://shop.test/a/c'],
    ['http://;jsessionid=1/', 'http://;jsessionid=1/'],
  ])('%s is rewritten to %s', (written, url) => expect(rewrite(written).url).toBe(url));

  test('any text is a pattern or an input error, and an exact pattern matches its URL', () =>
    holds(
      fc.property(
        oneOf('', 'regex:', 'exact:', 'prefix:', 'wildcard:', '/', 'shop.test'),
        joined([...TOKENS, '(', '[', '{9}', '+']),
        urls,
        (form, text, url) => {
          try {
            const [pattern] = settingsWith({ exclude: [form + text] }).exclude;
            expect(typeof compilePattern(pattern).matches(subjectOf(url))).toBe('boolean');
          } catch (error) {
            if (!(error instanceof InputError)) throw error;
          }
          if (!hasCredentials(url))
            expect(compilePattern(`exact:${url}`).matches(subjectOf(url))).toBe(true);
        },
      ),
      200,
    ));

  test('a pumped reference is resolved, rewritten and matched', () =>
    holds(
      fc.property(pumps(references, TOKENS), (pump) => {
        const matched = ends(() => {
          const url = resolveUrl(pumped(pump), BASE)?.href ?? '';
          return !isHttpUrl(url) || compilePattern('*/*').matches(subjectOf(rewrite(url).url));
        });
        expect(matched).toBe(true);
      }),
      5,
    ));
}
