import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { limitsReference, unlistedLimits } from '../../scripts/limits/reference.mjs';

const page = limitsReference();

test('docs/limits.md has the figures of the source: if not, run npm run docs', () => {
  expect(readFileSync('docs/limits.md', 'utf8')).toBe(page);
});

test('every constant that is named like a limit is in scripts/limits/page.md', () => {
  expect(unlistedLimits()).toEqual([]);
});

// RFC 9309, section 2.5, and sitemaps.org.
test.each([
  ['robots.txt', '500 KiB'],
  ['Redirects of robots.txt', '5'],
  ['A sitemap or feed, unpacked', '50 MiB'],
])('%s is read as far as its standard asks', (limit, value) => {
  expect(page).toContain(`| ${limit} | ${value} |`);
});
