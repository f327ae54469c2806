import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from '@jest/globals';
import { Parsers, threadsAskedFor } from '../../lib/crawl/reading/parsers.js';
import { ThreadNeed } from '../../lib/crawl/reading/thread-need.js';
import { readDocument } from '../../lib/parse/document.js';
import { auditWithCommand, startProcess } from '../support/command.js';
import { comparable } from '../support/comparable.js';
import { auditOnLoopback } from '../support/loopback-audit.js';
import { flatSite } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';

const built = (file) => pathToFileURL(path.resolve('dist', 'lib', file));
const SCRIPT = built('crawl/reading/parsing-thread.js');
const PAGES = Array.from({ length: 6 }, (_, at) => ({
  url: `https://shop.example/teas/${at}`,
  headers: { 'content-type': ['text/html'], 'x-robots-tag': ['noindex'] },
  body: Buffer.from(`<meta charset=utf-8><title>Thé ${at}</title><a href="../${at}#top">茶</a>`),
}));
const FACTS = PAGES.map(readDocument);

function fileWith(text, name = 'script.mjs') {
  const file = path.join(scratchDir(), name);
  fs.writeFileSync(file, text);
  return pathToFileURL(file);
}

const readAll = (parsers) => Promise.all(PAGES.map((page) => parsers.read(page)));

describe('parsing threads', () => {
  test('give the facts that the main thread gives', async () => {
    const parsers = new Parsers({ script: SCRIPT, threads: 2, cores: 1 });
    expect(await readAll(parsers)).toEqual(FACTS);
    expect(parsers.threadCount).toBe(2);
  });

  test.each([
    ['exits', 'process.exit(1)'],
    ['throws', 'throw new Error("broken")'],
  ])('lose no page when one %s, and are given up in the end', async (_how, crash) => {
    const script = fileWith(`import { parentPort } from 'node:worker_threads';
      parentPort.on('message', () => { ${crash} });`);
    const parsers = new Parsers({ script, threads: 1, cores: 2 });
    for (let round = 0; round < 4; round++) expect(await readAll(parsers)).toEqual(FACTS);
    const last = readAll(parsers);
    expect(parsers.threadCount).toBe(0);
    await last;
  });

  test.each([
    ['when forbidden', { script: SCRIPT, threads: 0, cores: 8 }],
    ['on one core', { script: SCRIPT, threads: 'auto', cores: 1 }],
    ['without their script', { script: null, threads: 2, cores: 8 }],
  ])('do not start %s', async (_when, plan) => {
    const parsers = new Parsers(plan, { wantsThread: () => true });
    expect(await readAll(parsers)).toEqual(FACTS);
    expect(parsers.threadCount).toBe(0);
  });

  test('start on need, leave the main thread a core, and take over once loaded', async () => {
    const script = fileWith(`import { parentPort } from 'node:worker_threads';
      parentPort.on('message', () => parentPort.postMessage('{"from":"thread"}')).postMessage(null);`);
    const parsers = new Parsers({ script, threads: 'auto', cores: 2 }, { wantsThread: () => true });
    expect(await readAll(parsers)).toEqual(FACTS);
    expect(parsers.threadCount).toBe(1);
    while ((await parsers.read(PAGES[0])).from !== 'thread') await setTimeout(10);
  });

  test.each(['-1', '1.5', 'many', '17'])('refuse LEGWORK_THREADS=%s', (value) => {
    expect(() => threadsAskedFor(value)).toThrow(/LEGWORK_THREADS must be auto or/);
  });

  test('leave the command’s report as it is', async () => {
    const { origin } = await serveSite(flatSite(20));
    const [without, withTwo] = await Promise.all(
      ['0', '2'].map((LEGWORK_THREADS) => auditWithCommand([origin], { env: { LEGWORK_THREADS } })),
    );
    expect(fs.existsSync(path.resolve('dist', 'bin', 'parsing-thread.mjs'))).toBe(true);
    expect(comparable(withTwo)).toEqual(comparable(without));
  });
});

test.each([
  ['parsing fills a busy core', { cpuMs: 10, parsingMs: 5, ahead: 5000 }, true],
  ['the crawl waits for the site or for a core', { cpuMs: 6, parsingMs: 5, ahead: 5000 }, false],
  ['other work fills the core', { cpuMs: 10, parsingMs: 2, ahead: 5000 }, false],
  ['little is left', { cpuMs: 10, parsingMs: 5, ahead: 100 }, false],
])('with a page every 10 ms, where %s: %j wants a thread: %s', (_case, page, expected) => {
  let pages = 0;
  const need = new ThreadNeed({ wallMs: () => pages * 10, cpuMs: () => pages * page.cpuMs });
  const wanted = [];
  while (++pages <= 2000) if (need.wantsThread(page.parsingMs, page.ahead)) wanted.push(pages);
  expect(wanted.length > 0).toBe(expected);
  expect(wanted.filter((at) => at * page.parsingMs < 3000)).toEqual([]);
});

test('asking before the last answer is read keeps to the concurrency at the server', async () => {
  let [open, mostOpen] = [0, 0];
  const slowly = (reply) => (_request, response) => {
    mostOpen = Math.max(mostOpen, ++open);
    response.on('finish', () => open--);
    return { ...reply, delayMs: 50 };
  };
  const routes = Object.entries(flatSite(24)).map(([route, reply]) => [route, slowly(reply)]);
  const { origin } = await serveSite(Object.fromEntries(routes));
  const { pages } = await auditOnLoopback({ startUrls: [origin], concurrency: 3 });
  expect(pages.filter(({ status }) => status === 200)).toHaveLength(routes.length);
  expect(mostOpen).toBe(3);
});

test('a script’s bytecode is kept by a run that ends well, and replaced when damaged', async () => {
  const script = fileWith('(function (module) { module.exports.answer = 42; })', 'a.cjs');
  const folder = path.dirname(script.pathname);
  const caches = () => fs.readdirSync(folder).filter((name) => name.endsWith('.cache'));
  async function run(exitCode) {
    const program = `import { runCachedScript } from '${built('cli/cached-script.js')}';
      console.log(runCachedScript(new URL('${script}')).answer); process.exitCode = ${exitCode};`;
    const ran = await startProcess(process.execPath, ['--input-type=module', '-e', program]).done;
    expect(ran).toMatchObject({ stdout: '42\n', code: exitCode });
  }

  await run(2);
  expect(caches()).toEqual([]);
  await run(0);
  const cache = path.join(folder, caches()[0]);
  const { ino } = fs.statSync(cache);
  await run(0);
  expect(fs.statSync(cache).ino).toBe(ino);
  const damaged = fs.readFileSync(cache).fill(7, 60);
  fs.writeFileSync(cache, damaged);
  await run(0);
  expect(fs.readFileSync(cache).equals(damaged)).toBe(false);
});
