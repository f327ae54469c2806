import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DeltaReader, deltaJson, resultJson } from '../../lib/crawl/delta-json.js';

const flag = fc.constant(true);
const anyLink = fc.record(
  {
    target: fc.nat(300_000),
    element: fc.constantFrom('a', 'frame'),
    text: fc.string({ unit: 'binary' }),
    region: fc.constantFrom('main', 'nav', 'header', 'footer', 'aside', 'body'),
    fragment: fc.string(),
    rel: fc.string(),
    isUnnamed: flag,
    isHidden: flag,
    isButton: flag,
    isScripted: flag,
    inCode: flag,
  },
  { requiredKeys: ['target', 'element', 'text', 'region'], noNullPrototype: true },
);

const resultWith = (document) => ({ key: 'page', kind: 'page', visit: { exchange: {}, document } });
const readBack = (json) => [...new DeltaReader(deltaJson({}, [json]), 'It')];

test('any links come out of a checkpoint as they went in, and as an earlier release stored them', () => {
  const property = fc.property(fc.array(anyLink), (links) => {
    const result = resultWith({ linkTargets: ['https://shop.example/'], links, html: null });
    expect(readBack(resultJson(result))).toEqual([result]);
    expect(readBack(JSON.stringify(result))).toEqual([result]);
  });
  fc.assert(property, { seed: 1 });
});

test('the stored codes keep their meaning', () => {
  const packedLinks = [0, 2, 'Home', 7, 1 + 8 + 16 + 128, '', 'top', 'nofollow', 3, 32 + 1024, 'x'];
  const [{ visit }] = readBack(JSON.stringify(resultWith({ packedLinks })));
  expect(visit.document.links).toEqual([
    { target: 0, element: 'a', text: 'Home', region: 'nav' },
    {
      target: 7,
      element: 'a',
      text: '',
      region: 'main',
      fragment: 'top',
      rel: 'nofollow',
      isHidden: true,
    },
    { target: 3, element: 'frame', text: 'x', region: 'body', isScripted: true },
  ]);
});
