import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { resultFileAt } from '../../lib/cli/diff/operand.js';
import { markdownSummary } from '../../lib/report/markdown/summary.js';
import { analyseAgain } from '../../lib/service/analyse-again.js';
import { dropImportedBaseline, importBaseline } from '../../lib/service/comparison-at-analysis.js';
import { canBeBaseline } from '../../lib/service/comparison-baseline.js';
import { compareRuns } from '../../lib/service/comparison.js';
import { deleteSettledRun } from '../../lib/service/projects/deletion.js';
import { driveRun } from '../../lib/service/drive.js';
import { openResult } from '../../lib/service/run-result.js';
import { startRun } from '../../lib/service/start.js';
import { InputError, parseSettings } from '../../lib/settings/parse.js';
import { legwork, readOutput } from '../support/command.js';
import { auditOnLoopback, localEngine } from '../support/loopback-audit.js';
import { page, redirect, sitemap, text } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';
import { resultOf, withViews } from './compared.js';

async function comparison({ platform }, before, after) {
  const file = await compareRuns(platform, before.run, after.run);
  const views = withViews({ summary: file.summary().changes, changes: [...file.changes()] });
  file.close();
  return views;
}

const SIZE = 12;
const pathAt = (n) => (n === 0 ? '/' : `/p${n}`);
const anyPath = fc.nat(SIZE + 1).map(pathAt);
const anyPage = fc.record({
  links: fc.array(anyPath, { minLength: 1, maxLength: 5 }),
  title: fc.constantFrom('', 'Same', 'Alike', undefined),
  canonical: fc.option(anyPath, { freq: 2 }),
  image: fc.nat(3),
  answer: fc.constantFrom(...Array(5).fill('page'), 'noindex', 'moved', 'gone', 'denied'),
  isListed: fc.boolean(),
});
const anySample = fc.oneof(
  fc.record({ maxPages: fc.integer({ min: 1, max: SIZE }) }),
  fc.record({ maxDepth: fc.nat(2) }),
  fc.record({ exclude: fc.constantFrom(['/p1'], ['/p2']) }),
  fc.constantFrom(
    { sitemaps: false },
    { resources: false },
    { probes: false },
    { linkAnalysis: false },
    { obeyRobots: false },
    { maxDepth: 'given' },
    { crawlOnly: ['/p1'] },
  ),
);

function replyOf({ links, title, canonical, image, answer }, n) {
  if (n > 0 && answer === 'moved') return redirect(links[0]);
  if (n > 0 && (answer === 'gone' || answer === 'denied')) {
    return { status: answer === 'gone' ? 404 : 403 };
  }
  const head = [
    canonical === null ? '' : `<link rel="canonical" href="${canonical}">`,
    answer === 'noindex' ? '<meta name="robots" content="noindex">' : '',
  ].join('');
  return page(links, { title, head, body: `<img src="/i${image}.png">` });
}

test('an unchanged site gives no changes, whatever sample each run takes', async () => {
  const site = await serveSite({});
  const engine = localEngine();
  const audit = (settings) =>
    auditOnLoopback({ startUrls: [site.origin], ...settings }, { engine });
  const anySite = fc.array(anyPage, { minLength: SIZE, maxLength: SIZE });
  const property = fc.asyncProperty(anySite, anySample, async (pages, sample) => {
    const listed = pages.flatMap(({ isListed }, n) => (isListed ? site.origin + pathAt(n) : []));
    site.routes = {
      ...Object.fromEntries(pages.map((spec, n) => [pathAt(n), replyOf(spec, n)])),
      '/robots.txt': text('User-agent: *\nDisallow: /p7'),
      '/sitemap.xml': sitemap(listed),
      '/i0.png': { headers: { 'content-type': 'image/png' }, body: 'png' },
    };
    const [whole, sampled, again] = [await audit({}), await audit(sample), await audit(sample)];
    expect((await comparison(engine, sampled, again)).changes).toEqual([]);
    for (const pair of [
      [whole, sampled],
      [sampled, whole],
    ]) {
      const { changes } = await comparison(engine, ...pair);
      expect(changes.filter(({ reason }) => reason === null)).toEqual([]);
    }
  });
  const numRuns = Number(process.env.LEGWORK_CASES ?? 5);
  await fc.assert(property, { seed: 6, numRuns, endOnFailure: true });
}, 300_000);

describe('a run with a baseline', () => {
  async function twoRuns(spoil) {
    const site = await serveSite({ '/': page(['/a']), '/a': page([], { title: 'A' }) });
    const engine = localEngine();
    const first = await auditOnLoopback({ startUrls: [site.origin] }, { engine });
    if (spoil === undefined) site.routes['/a'] = { status: 404 };
    else await spoil(engine.platform.blobs, first.run.resultKey);
    const baselineRunId = first.run.runId;
    const second = await auditOnLoopback({ startUrls: [site.origin] }, { engine, baselineRunId });
    return { site, first, second };
  }

  test('holds its changes, and has asked again for the page that got worse', async () => {
    const { site, first, second } = await twoRuns();
    expect(first.summary.changes).toBeUndefined();
    expect(second.summary.changes).toMatchObject({
      before: { runId: first.run.runId },
      counts: { status: 1 },
      newByCode: { BROKEN_INTERNAL_LINK: 1 },
    });
    expect(site.requests.filter(({ url }) => url === '/a')).toHaveLength(3);
  });

  test('lists what is new and what is resolved in summary.md', async () => {
    const site = await serveSite({ '/': page(['/a', '/b']), '/a': page([], { title: '' }) });
    const engine = localEngine();
    const audit = (baselineRunId) =>
      auditOnLoopback({ startUrls: [site.origin] }, { engine, baselineRunId });
    const { runId } = (await audit()).run;
    const gone = ['/c', '/d', '/e', '/f'];
    site.routes['/a'] = page(gone, { title: 'The page that had no title' });
    const result = await openResult(engine.platform, (await audit(runId)).run);
    const markdown = markdownSummary(result);
    const titleOf = (code) => result.checks().find((check) => check.code === code).title;
    const listUnder = (heading) => markdown.split(`### ${heading}\n\n`)[1].split('\n\n')[0];
    const item = (code, count, paths) =>
      [`- **${titleOf(code)}**: ${count}`, ...paths.map((p) => `  - \`${site.origin}${p}\``)].join(
        '\n',
      );
    expect(listUnder('New')).toBe(item('BROKEN_INTERNAL_LINK', 4, ['/c', '/d', '/e']));
    expect(listUnder('Resolved')).toContain(item('TITLE_MISSING', 1, ['/a']));
    expect(listUnder(`Since run \`${runId}\``)).toMatch(
      /^- New findings: 4\n- Resolved findings: \d\n- URLs added: 4\n- Title changed: 1$/,
    );
    result.close();
  });

  test('keeps an imported file only as long as it is kept itself', async () => {
    const site = await serveSite({ '/': page() });
    const engine = localEngine();
    const { platform } = engine;
    const settings = parseSettings({ startUrls: [site.origin], speed: 'max' });
    const file = resultOf({ '/': {} });
    const baselineRunId = await importBaseline(platform, file, 'started');
    await startRun(engine, settings, { allowPrivate: true, runId: 'started', baselineRunId });
    await importBaseline(platform, file, 'refused');
    for (const runId of ['started', 'refused']) await dropImportedBaseline(platform, runId);
    const run = await driveRun(engine, platform.queue, 'started');
    const result = await openResult(platform, run);
    expect(result.summary().changes.before.runId).toBe('run');
    result.close();
    await deleteSettledRun(platform, run);
    expect(await platform.blobs.list('results/')).toEqual([]);
  });

  const blankAfterHeader = async (blobs, key) =>
    blobs.put(key, (await blobs.get(key)).fill(0xff, 100));
  test.each([
    ['deleted', (blobs, key) => blobs.remove(key), 'is gone'],
    ['no database', (blobs, key) => blobs.put(key, Buffer.from('junk')), 'is damaged'],
    ['damaged within', blankAfterHeader, 'is damaged'],
  ])('ends with a note when the baseline is %s', async (_, spoil, words) => {
    const { second } = await twoRuns(spoil);
    expect(second.run.state).toBe('completed');
    expect(second.summary.changes).toBeUndefined();
    expect(second.summary.notes).toEqual([expect.stringContaining(words)]);
  });
});

test('pages that an earlier release read make no later check new or resolved', async () => {
  const body = '<script type="application/ld+json">{</script>';
  const site = await serveSite({ '/': page([], { body }), '/dated': page([], { title: 'Dated' }) });
  const listing = sitemap([`${site.origin}/dated`]);
  listing.body = listing.body.replace('</url>', '<lastmod>2020-01-01</lastmod></url>');
  site.routes['/sitemap.xml'] = listing;
  const engine = localEngine();
  const { blobs } = engine.platform;
  const settings = { startUrls: [site.origin], trustLastmod: true };
  const audit = (previousRunId) => auditOnLoopback(settings, { engine, previousRunId });
  const { runId } = (await audit()).run;
  for (const key of await blobs.list(`journals/${runId}/`)) {
    const json = gunzipSync(await blobs.get(key)).toString();
    const withoutLater = (name, value) =>
      ['markup', 'structuredData'].includes(name) ? undefined : value;
    await blobs.put(key, gzipSync(JSON.stringify(JSON.parse(json, withoutLater))));
  }
  await analyseAgain(engine.platform, runId, {});
  const old = { run: await driveRun(engine, engine.platform.queue, runId) };
  site.routes['/'] = page([], { body, title: '' });
  const fresh = await audit(runId);
  expect(fresh.summary.pagesCarriedOver).toBe(0);
  expect((await audit(fresh.run.runId)).summary.pagesCarriedOver).toBe(1);

  const forward = await comparison(engine, old, fresh);
  expect(forward.fateOf('STRUCTURED_DATA_SYNTAX')).toEqual(['/ first-checked check-not-run']);
  expect(forward.summary.newByCode).toEqual({ TITLE_MISSING: 1 });
  const back = await comparison(engine, fresh, old);
  expect(back.fateOf('STRUCTURED_DATA_SYNTAX')).toEqual(['/ not-rechecked check-not-run']);
  expect(back.summary.resolvedByCode).toEqual({ TITLE_MISSING: 1 });
});

test.each([
  ['completed', null, true],
  ['partial', 'max-pages', true],
  ['partial', 'max-legs', true],
  ['partial', 'blocked', false],
  ['partial', 'throttled', false],
  ['partial', 'site-down', false],
  ['partial', 'blocked-by-robots', false],
  ['partial', 'robots-unreachable', false],
  ['cancelled', 'cancelled', false],
  ['dead', 'no-progress', false],
  ['failed', 'start-url-failed', false],
])('a run that ended %s (%s) can be a baseline: %s', (state, stopReason, can) => {
  const run = { state, ending: { state, stopReason }, resultKey: 'k', settings: { migration: [] } };
  expect(canBeBaseline(run)).toBe(can);
  for (const flaw of [
    { resultKey: null },
    { isSpotCheck: true },
    { settings: { migration: [{}] } },
  ]) {
    expect(canBeBaseline({ ...run, ...flaw })).toBe(false);
  }
});

test('staging is compared with production through the host mapping', async () => {
  const [production, staging] = [await serveSite({}), await serveSite({})];
  const pageAt = (path, title) =>
    page([`${production.origin}/a`, '/b'], {
      title,
      head: `<link rel="canonical" href="${production.origin}${path}">`,
    });
  production.routes = {
    '/': pageAt('/', 'Home'),
    '/a': pageAt('/a', 'A'),
    '/b': pageAt('/b', 'B'),
    '/robots.txt': text(`Sitemap: ${production.origin}/map.xml`),
    '/map.xml': sitemap(['/', '/a', '/b'].map((path) => production.origin + path)),
  };
  staging.routes = { ...production.routes, '/b': pageAt('/b', '') };
  const engine = localEngine();
  const live = await auditOnLoopback({ startUrls: [production.origin] }, { engine });
  const productionHost = new URL(production.origin).host;
  const staged = await auditOnLoopback(
    { startUrls: [staging.origin], staging: { productionHost } },
    { engine },
  );
  const { summary, changes } = await comparison(engine, live, staged);
  expect(summary.originMap).toEqual({ before: production.origin, after: staging.origin });
  expect(changes.map(({ kind, url, code }) => [kind, url, code])).toEqual([
    ['finding-new', `${staging.origin}/b`, 'TITLE_MISSING'],
    ['title', `${staging.origin}/b`, null],
  ]);
  const back = await comparison(engine, staged, live);
  expect(back.summary).toMatchObject({ total: 2, resolvedByCode: { TITLE_MISSING: 1 } });
});

test('in CI, --fail-on new judges by a kept result file, and diff says what changed', async () => {
  const site = await serveSite({ '/': page(['/old-fault']) });
  const [kept, out] = [scratchDir(), scratchDir()];
  // Each run has a data folder of its own.
  const audit = (...args) =>
    legwork(['audit', site.origin, '--speed', 'max', '--fail-on', 'new', ...args]);

  const first = await audit('--out', kept);
  expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('there is no baseline') });
  const same = await audit('--baseline', kept, '--out', kept);
  expect(same).toMatchObject({ code: 0, stdout: expect.stringContaining(': no changes.') });

  site.routes['/'] = page(['/old-fault', '/<b>new'], { title: 'Page with /old-fault' });
  const worse = await audit('--baseline', path.join(kept, 'result.sqlite'), '--out', out);
  expect(worse).toMatchObject({ code: 1, stderr: expect.stringContaining('1 new finding') });
  const read = (name) => fs.readFileSync(path.join(out, name), 'utf8');
  expect(read('changes.csv')).toContain(
    `finding-new,${site.origin}/%3Cb%3Enew,BROKEN_INTERNAL_LINK`,
  );
  expect(read('report.html')).toContain('<section id="changes">');

  const { formatVersion, changes, ...summary } = JSON.parse(
    (await legwork(['diff', kept, out, '--json'])).stdout,
  );
  expect(summary).toEqual(readOutput(out).summary.changes);
  expect([formatVersion, ...changes.map(({ kind }) => kind)]).toEqual([
    1,
    'finding-new',
    'url-added',
  ]);
  const notAResult = () => resultFileAt(path.join(out, 'report.html'));
  expect(notAResult).toThrow(InputError);
  expect(notAResult).toThrow('is not a Legwork result file');
});
