import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { LinkGraph } from '../../lib/audit/site/link-graph.js';
import { Referrers } from '../../lib/audit/site/referrers.js';
import { TextStore } from '../../lib/audit/site/text-store.js';
import { UrlTable } from '../../lib/audit/site/url-table.js';
import { TargetLane } from '../../lib/crawl/frontier/target-lane.js';
import { Journal } from '../../lib/crawl/journal.js';
import { extendRun } from '../../lib/service/extend.js';
import { parseSettings } from '../../lib/settings/parse.js';
import { MemoryBlobs } from '../simulation/memory-stores.js';
import { auditVirtually, ORIGIN } from '../simulation/world.js';
import { comparable } from '../support/comparable.js';
import { flatSite, numbered, sitemap } from '../support/replies.js';

const collected = async (items) => {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
};

describe('the journal', () => {
  const traffic = { some: 'state' };
  const restored = async (journal, pointer) =>
    (await journal.restoreWith((saved) => saved, pointer)).frontier;

  test('gives back a state whose lists are long, wherever they lie', async () => {
    const blobs = new MemoryBlobs();
    const journal = new Journal(blobs, 'run');
    const stateOf = () => ({
      pages: { entries: numbered(10_001).map((url) => ({ url })), tickets: 7 },
      early: [
        ['sitemap', { pages: numbered(5001, '/é') }],
        ['other', null],
      ],
    });
    const frontier = stateOf();
    const pointer = await journal.snapshot('leg', { spans: [], traffic, frontier });
    expect(frontier).toEqual(stateOf());
    expect(await restored(journal, pointer)).toEqual(stateOf());

    // The release that knows only version 1 must refuse it, and not take the lists for empty.
    const head = gunzipSync(blobs.stored.get('journals/run/leg-snapshot.json.gz'));
    expect(JSON.parse(head).formatVersion).toBe(2);
    expect(head.length).toBeLessThan(1000);

    const key = 'journals/run/leg-snapshot.lists';
    blobs.stored.set(key, blobs.stored.get(key).subarray(0, -20));
    await expect(restored(journal, pointer)).rejects.toThrow(`The checkpoint ${key} is damaged.`);
    await journal.removeSnapshot('leg');
    expect([...blobs.stored.keys()]).toEqual([]);
  });

  test('writes deltas that are plain JSON, and reads those that are on one line', async () => {
    const blobs = new MemoryBlobs();
    const journal = new Journal(blobs, 'run');
    const batches = [
      [],
      [{ key: 'a\n,' }],
      [{ key: '茶\u2028' }, { key: '\ud800' }, { key: ']}' }],
    ];
    let pointer = { snapshot: null, spans: [] };
    for (const batch of [...batches, ...batches]) {
      const results = batch.map((result) => JSON.stringify(result));
      pointer = await journal.append(pointer, 'leg', { traffic, results });
    }
    for (const [at, results] of batches.entries()) {
      const [key, whole] = [
        `journals/run/leg-${at}.json.gz`,
        { formatVersion: 1, traffic, results },
      ];
      expect(JSON.parse(gunzipSync(blobs.stored.get(key)))).toEqual({ ...whole, formatVersion: 2 });
      blobs.stored.set(key, gzipSync(JSON.stringify(whole)));
    }
    expect(await collected(journal.deltas(pointer.spans))).toEqual(
      [...batches, ...batches].map((results) => ({ traffic, results })),
    );
  });
});

describe('extending a run of many checkpoints', () => {
  // What the page limit keeps for the sitemap comes last in the first run, and early in the second.
  const listed = numbered(60).toReversed();
  const site = { ...flatSite(60), '/sitemap.xml': sitemap(listed.map((path) => ORIGIN + path)) };

  async function extended(meddle) {
    const { world, pages } = await auditVirtually(site, { maxPages: 45, speed: 1, legSeconds: 20 });
    const deltas = [...world.blobs.stored.keys()].filter((key) => /-\d+\.json\.gz$/.test(key));
    expect(deltas.length).toBeGreaterThan(20);
    const lost = meddle(world.blobs.stored, deltas);
    world.web.requests.length = 0;
    const extending = extendRun(world.operator, world.runId, { maxPages: 100 });
    world.runId = (await world.clock.finish(extending)).runId;
    const known = new Set(pages.map(({ url }) => url.replace(ORIGIN, '')));
    const result = comparable(await world.finish());
    return { result, again: world.requested.filter((path) => known.has(path)), lost };
  }

  test('requests nothing again, and reports what one run would have', async () => {
    const { result, again } = await extended(() => []);
    expect(again).toEqual([]);
    expect(result).toEqual(comparable(await auditVirtually(site, { maxPages: 100 })));
  });

  test('requests again only what a damaged checkpoint held', async () => {
    const { result, again, lost } = await extended((stored, deltas) => {
      const { results } = JSON.parse(gunzipSync(stored.get(deltas[6])));
      stored.set(deltas[6], Buffer.from('damaged'));
      return results.map(({ visit }) => visit.exchange.url.replace(ORIGIN, ''));
    });
    expect(lost).not.toEqual([]);
    expect(again).toEqual(lost);
    expect(result.pages).toHaveLength(61);
  });
});

test.each([
  [500, {}, 5000],
  [5003, {}, 5003],
  [5003, { maxResources: 7 }, 7],
])('after %i pages, with %j, %i resources are checked', (doneCount, given, checked) => {
  const offers = [];
  const lane = new TargetLane({
    settings: parseSettings({ startUrls: [ORIGIN], ...given }),
    scope: {
      isInternal: () => true,
      exclusionOf: () => null,
      canJudge: () => true,
      refusalOf: () => null,
    },
    pages: { doneCount, find: () => undefined },
    offer: (task) => offers.push(task),
  });
  for (const url of numbered(5010, `${ORIGIN}/image`)) lane.mention(url, 'image', ORIGIN);
  lane.advance();
  expect(offers).toHaveLength(checked);
});

test('the link graph names the same referrers as a plain list of links, in any order of arrival', () => {
  const PAGES = 25;
  const urls = numbered(PAGES, `${ORIGIN}/p`);
  const link = fc.record({
    target: fc.nat(PAGES - 1),
    text: fc.constantFrom('', 'one', 'two'),
    // More kinds of link than a byte can tell apart.
    rel: fc.nat(5000).map((number) => `r${number}`),
    element: fc.constantFrom('a', 'frame'),
    region: fc.constantFrom('nav', 'main'),
  });
  const all = { minLength: PAGES, maxLength: PAGES };
  const sites = fc.array(fc.array(link, { maxLength: 40, size: 'max' }), all);
  const arrivals = fc.shuffledSubarray([...urls.keys()], all);
  const property = fc.property(sites, arrivals, fc.subarray(urls), (site, arrival, asked) => {
    const table = new UrlTable(urls);
    const graph = new LinkGraph(table, PAGES);
    for (const id of arrival) {
      graph.addPage(id, { linkTargets: urls, links: site[id], resources: [], html: null });
    }
    const counts = ({ rel }) => !rel.endsWith('7');
    const counted = site.map((links, id) =>
      links.filter((each) => each.target !== id && counts(each)),
    );
    const expected = counted.flatMap((links, id) => {
      const naming = links.filter(({ target }) => asked.includes(urls[target]));
      return naming.length === 0
        ? []
        : { url: urls[id], text: naming.find(({ text }) => text)?.text };
    });
    const referrers = new Referrers(table, graph);
    expect(referrers.evidence(asked, counts)).toEqual({
      linkedFrom: expected.slice(0, 10),
      linkedFromCount: expected.length,
    });
    expect(referrers.targets(counts)).toEqual([
      ...new Set(counted.flat().map(({ target }) => urls[target])),
    ]);
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});

test('texts come back from the store as they went in', () => {
  const odd = [
    '',
    '\ufeffmark',
    'é茶🍵',
    'half \ud83c',
    '\0',
    '茶'.repeat(20_000),
    'x'.repeat(70_000),
  ];
  const texts = [...numbered(20_000), ...Array(40).fill(odd).flat()];
  const store = new TextStore();
  const stowed = texts.map((text) => store.stow(text));
  expect(stowed.at(-2)).toBeGreaterThan(2 ** 21);
  expect(stowed.findIndex((each, at) => store.text(each) !== texts[at])).toBe(-1);
});
