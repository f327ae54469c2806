import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { describeWithData } from '../../support/corpora.js';
import { DEBIAN_SITES } from '../../support/nginx.mjs';
import { describeWith } from '../../support/programs.js';
import { contentByParse5, contentByScanner } from './content-oracle.js';
import { sloppyPage, tagSoup } from './markup-generators.js';
import { factsByParse5, factsByScanner } from './oracle.js';
import { holds } from '../../support/property.js';

const unordered = (items) => items.map((item) => JSON.stringify(item)).sort();

/** A browser moves and splits misnested elements, which changes order, text and region alone. */
function whatSurvivesMisnesting(facts) {
  return {
    ...facts,
    descriptions: unordered(facts.descriptions),
    robots: unordered(facts.robots),
    canonicals: unordered(facts.canonicals),
    resources: unordered(facts.resources),
    h1: facts.h1.length,
    links: unordered(
      facts.links.map(({ url, element, fragment, rel }) => [url, element, fragment, rel]),
    ),
  };
}

// Here parse5 departs from the standard and from Chromium, so it cannot be the judge.
const PARSE5_DEPARTURES = [
  /<table>.*<template>.*<(?:tr|td|caption|tbody|colgroup)>/s,
  /<(?:foreignObject|desc|title|mi|annotation-xml).*<!\[CDATA\[/s,
];

describe('the scanner agrees with parse5', () => {
  test('on every fact of pages that leave end tags out', () => {
    holds(
      fc.property(sloppyPage, (markup) => {
        expect(factsByScanner(markup)).toEqual(factsByParse5(markup));
      }),
      1500,
    );
  });

  test('on the main content, hidden headings and images of such pages', () => {
    holds(
      fc.property(sloppyPage, (markup) => {
        expect(contentByScanner(markup)).toEqual(contentByParse5(markup));
      }),
      500,
    );
  });

  test('on which elements exist in tag soup, and on where the head ends', () => {
    const judgeable = tagSoup.filter(
      (markup) => !PARSE5_DEPARTURES.some((each) => each.test(markup)),
    );
    holds(
      fc.property(judgeable, (markup) => {
        expect(whatSurvivesMisnesting(factsByScanner(markup))).toEqual(
          whatSurvivesMisnesting(factsByParse5(markup)),
        );
      }),
      4000,
    );
  });

  test.each([
    '<script><!--<script></script><a href=/in></script><a href=/out>',
    '<script><!--<script>--></script><a href=/out>',
    '<script><!--><script></script><a href=/out>',
    '<script></scripts><a href=/in></script ><a href=/out>',
    '<!--><a href=/1></a><!---><a href=/2></a><!----!><a href=/3></a><!--!><a href=/in>',
    '<!--[if IE]><script src=/ie.js></script><![endif]--><![if !IE]><script src=/all.js></script><![endif]>',
    '</html><link rel=canonical href=/>',
    '<head></head><link rel=canonical href=/a><noscript></noscript><link rel=canonical href=/b>',
    '<head><template><div>x</div></template>&#32;<link rel=canonical href=/>',
    '<a =href=/no href=/yes>x</a><a href="/cut',
    '<plaintext></plaintext><a href=/in>',
    '<frameset><frame src=/a><noframes><a href=/in></a></noframes><a href=/in></frameset><frame src=/b>',
    '<p>text<frameset><frame src=/a>',
    '<form id=a><form id=b><nav></form><a href=/x>x</a>',
    '<svg><style><p><title>HTML again</title>',
    '<svg><title><title>Within</title></title></svg>',
    '<b><nav></b><a href=/x>x</a></nav><a href=/y>y</a>',
    '<select><option id=a>x<option id=b>y</select><a href=/x>x</a>',
  ])('on %s', (markup) => {
    expect(factsByScanner(markup)).toEqual(factsByParse5(markup));
  });
});

describeWithData('corpora/pages', 'the scanner agrees with parse5 on the saved page', (dir) => {
  const pages = readdirSync(dir, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  test.each(pages.map(({ name }) => name))('%s', (name) => {
    const markup = readFileSync(path.join(dir, name, 'source.html'), 'utf8');
    expect(factsByScanner(markup)).toEqual(factsByParse5(markup));
    expect(contentByScanner(markup)).toEqual(contentByParse5(markup));
  });
});

for (const [name, root] of Object.entries(DEBIAN_SITES)) {
  describeWith([root], `the scanner agrees with parse5 on Debian's ${name}`, () => {
    test('in every twentieth page', () => {
      const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith('.html'));
      expect(files.length).toBeGreaterThan(500);
      for (const file of files.sort().filter((_file, at) => at % 20 === 0)) {
        const markup = readFileSync(path.join(root, file), 'utf8');
        expect([file, factsByScanner(markup)]).toEqual([file, factsByParse5(markup)]);
        expect([file, contentByScanner(markup)]).toEqual([file, contentByParse5(markup)]);
      }
    });
  });
}
