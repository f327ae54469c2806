import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { openLocalPlatform } from '../../lib/platform/local/platform.js';
import { newestUnfinishedRun } from '../../lib/service/runs.js';
import { auditWithCommand, legwork, readOutput, startLegwork } from '../support/command.js';
import { comparable } from '../support/comparable.js';
import { flatSite, numbered } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite, until } from '../support/site.js';

const HELD = '/p20';

/** Starts an audit that gets as far as HELD, whose first request is never answered. */
async function auditUntilHeld(flags = []) {
  const routes = flatSite(40);
  const site = await serveSite({
    ...routes,
    [HELD]: (_request, _response, asked) => (asked ? routes[HELD] : undefined),
  });
  const cwd = scratchDir();
  const args = [
    'audit',
    site.origin,
    '--speed',
    'max',
    '--concurrency',
    '1',
    '--page-timeout',
    '300',
    '--out',
    'out',
  ];
  const running = startLegwork([...args, ...flags], { cwd });
  await until(() => site.requests.some(({ url }) => url === HELD));
  return { site, cwd, running, out: path.join(cwd, 'out') };
}

async function checkpointReaches(cwd, pages) {
  const platform = openLocalPlatform(path.join(cwd, 'data'));
  while ((await newestUnfinishedRun(platform)).counts.pagesDone < pages) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  platform.close();
}

const repeated = ({ requests }) =>
  requests.map(({ url }) => url).filter((url, at, all) => all.indexOf(url) < at);

test('after Ctrl-C, resume repeats only the request that was in flight', async () => {
  const { site, cwd, running, out } = await auditUntilHeld(['--min-pages', '100']);
  running.child.kill('SIGINT');
  expect(await running.done).toMatchObject({
    code: 130,
    stderr: expect.stringMatching(/Paused after 21 pages.*legwork resume/),
  });

  const resumed = await legwork(['resume'], { cwd });
  expect(resumed.stderr).toContain('Resuming crawl: 21 pages so far');
  expect(repeated(site)).toEqual([HELD]);
  // The folder and the gate of the first command still hold.
  expect(resumed.code).toBe(1);
  expect(comparable(readOutput(out))).toEqual(comparable(await auditWithCommand([site.origin])));
});

test('after kill -9, resume goes on from the last checkpoint without waiting for the lease', async () => {
  const { site, cwd, running, out } = await auditUntilHeld();
  await checkpointReaches(cwd, 21);
  expect(await legwork(['resume'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Another process'),
  });
  running.child.kill('SIGKILL');
  await running.done;

  const resumed = await legwork(['resume', '--json'], { cwd });
  expect(JSON.parse(resumed.stdout)).toMatchObject({
    state: 'completed',
    legs: 1,
    pagesCrawled: 41,
  });
  expect(repeated(site)).toEqual([HELD]);
  expect(comparable(readOutput(out))).toEqual(comparable(await auditWithCommand([site.origin])));
  expect(await legwork(['resume'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no unfinished run'),
  });
});

test('audit starts afresh beside an unfinished run, which can still be resumed by its id', async () => {
  const { site, cwd, running } = await auditUntilHeld();
  running.child.kill('SIGKILL');
  const [, runId] = /^Run (\S+)$/m.exec((await running.done).stderr);

  const again = await auditWithCommand([site.origin], { cwd });
  expect(again.summary.runId).not.toBe(runId);
  expect(repeated(site)).toEqual(expect.arrayContaining(['/', ...numbered(21)]));

  for (const out of ['first', 'once-more']) {
    expect((await legwork(['resume', runId, '--out', out], { cwd })).code).toBe(0);
    expect(readOutput(path.join(cwd, out)).summary).toMatchObject({ runId, pagesCrawled: 41 });
  }
  expect(await legwork(['resume', 'no-such-run'], { cwd })).toMatchObject({ code: 2 });
});

test('what a damaged checkpoint held is requested again', async () => {
  const { cwd, running } = await auditUntilHeld();
  running.child.kill('SIGKILL');
  await running.done;
  const runs = path.join(cwd, 'data', 'journals');
  fs.writeFileSync(path.join(runs, fs.readdirSync(runs)[0], 'start-0.json.gz'), 'noise');
  expect(await legwork(['resume'], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('A checkpoint is damaged'),
  });
});
