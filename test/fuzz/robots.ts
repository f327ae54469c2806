import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import robotsParser from 'robots-parser';
import { idleLinesOf, otherContentOf } from '../../lib/parse/robots/faults.js';
import { parseRobots } from '../../lib/parse/robots/robots.js';
import { holds } from '../support/property.js';
import { ends, joined, mutated, oneOf, pumped, pumps } from './mutations.js';

const SITE = 'https://shop.example';
const TOKENS = [
  'User-agent:',
  'Disallow:',
  'Allow: /',
  'Sitemap:',
  '*',
  '$',
  '#',
  '%',
  '%2',
  ':',
  '\n',
  '\t',
  '/',
];
const STEPS = ['a', 'b', '/', '.', '?', '=', '%2F', '%C3%A9'];

const rule = fc
  .tuple(oneOf('Allow', 'Disallow', 'DISALLOW'), joined([...STEPS, '*'], 4), oneOf('', '', '$'))
  .map(([field, path, end]) => `${field}: /${path}${end}`);
const agent = oneOf('*', 'Legwork', 'legwork', 'Googlebot', 'other').map(
  (name) => `User-agent: ${name}`,
);
const group = fc.tuple(
  fc.array(agent, { minLength: 1, maxLength: 2 }),
  fc.array(rule, { minLength: 1, maxLength: 4 }),
  oneOf([], [''], [`Sitemap: ${SITE}/s.xml`]),
);
const files = fc
  .tuple(fc.array(group, { maxLength: 4 }), oneOf('\n', '\r\n', '\r', ' # why\n'))
  .map(([groups, lineEnd]) => groups.flat(2).join(lineEnd));
const urls = joined(STEPS, 5).map((path) => new URL(`${SITE}/${path}`).href);

function readAll(text, url) {
  const robots = parseRobots(text);
  return {
    sitemaps: robots.sitemaps,
    ...robots.verdict('Legwork', url),
    idle: [...idleLinesOf(text, 2)],
    other: otherContentOf(text),
  };
}

export function fuzzRobots() {
  test('verdicts and sitemaps agree with robots-parser', () =>
    holds(
      fc.property(
        files,
        urls.filter((url) => !url.endsWith('?')),
        (text, url) => {
          const theirs = robotsParser(`${SITE}/robots.txt`, text);
          expect(readAll(text, url)).toMatchObject({
            allowed: theirs.isAllowed(url, 'Legwork'),
            sitemaps: theirs.getSitemaps(),
          });
        },
      ),
    ));

  test('a damaged file cites its own lines, and means the same with any line ends', () =>
    holds(
      fc.property(mutated(files, TOKENS), urls, (bytes, url) => {
        const lines = bytes.toString('latin1').split(/\r\n?|\n/);
        const read = readAll(bytes.toString('latin1'), url);
        expect(read.allowed || read.rule !== null).toBe(true);
        for (const { line, text } of [read.rule ?? [], read.idle].flat()) {
          expect(Buffer.from(lines[line - 1], 'latin1').toString()).toContain(
            text.replace(/^\uFFFD+/, ''),
          );
        }
        expect({ ...readAll(lines.join('\r\n'), url), other: null }).toEqual({
          ...read,
          other: null,
        });
      }),
    ));

  test('a pumped file is read to its end', () =>
    holds(
      fc.property(pumps(files, TOKENS), urls, (pump, url) => {
        const text = `${pumped(pump)}\nSitemap: ${SITE}/last.xml`;
        expect(ends(() => readAll(text, url)).sitemaps.at(-1)).toBe(`${SITE}/last.xml`);
      }),
      10,
    ));
}
