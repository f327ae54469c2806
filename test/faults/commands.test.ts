import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { ended } from '../support/api.js';
import {
  auditWithCommand,
  legwork,
  readOutput,
  startLegwork,
  startProcess,
} from '../support/command.js';
import { comparable } from '../support/comparable.js';
import { longTest } from '../support/long.js';
import { flatSite } from '../support/replies.js';
import { scratchDir, scratchRoot } from '../support/scratch.js';
import { serveSite, until } from '../support/site.js';
import { serveCommand } from './served-command.js';
import { testOnSmallDisk } from './small-disk.js';

const PAGES = flatSite(20);
const FAST = ['--speed', 'max', '--concurrency', '1'];

/** The report, without the port and what is made from it, as each test has a server of its own. */
function reportIn(out) {
  const json = JSON.stringify(comparable(readOutput(out)), (key, value) =>
    key === 'fingerprint' ? undefined : value,
  );
  return JSON.parse(json.replace(/127\.0\.0\.1:\d+/g, 'site'));
}

let undisturbed;
async function expectUndisturbed(out) {
  undisturbed ??= reportIn((await auditWithCommand([(await serveSite(PAGES)).origin])).out);
  expect(reportIn(out)).toEqual(undisturbed);
}

/** A site that calls `act` when its tenth page is first asked for, and answers once that is done. */
function siteThat(act) {
  const tenth = (_request, response, asked) => {
    if (asked > 0) return PAGES['/p9'];
    const answer = () =>
      response.setHeader('content-type', 'text/html; charset=utf-8').end(PAGES['/p9'].body);
    void Promise.resolve(act()).then(answer);
  };
  return serveSite({ ...PAGES, '/p9': tenth });
}

function expectFailure({ code, stderr }, exitCode, message) {
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(code).toBe(exitCode);
}

async function expectResumed(data, out) {
  const resumed = await legwork(['resume', '--data', data]);
  expect(resumed).toMatchObject({ code: 0 });
  await expectUndisturbed(out);
  return resumed;
}

const leftOvers = (dir) =>
  fs.readdirSync(dir, { recursive: true }).filter((name) => /\.(?:draft|tmp)$/.test(name));

testOnSmallDisk(
  'a disk that fills during the crawl is named, and the run resumes',
  async (disk) => {
    const [data, out] = [path.join(disk.dir, 'data'), scratchDir()];
    const { origin } = await siteThat(() => disk.fill());
    const ran = await legwork(['audit', origin, ...FAST, '--data', data, '--out', out]);
    expectFailure(
      ran,
      3,
      /kept: legwork resume .*\nlegwork: Runs cannot be kept in \S+data: the disk is full\./,
    );
    expect(leftOvers(data)).toEqual([]);
    disk.empty();
    await expectResumed(data, out);
  },
);

testOnSmallDisk(
  'a disk without room for the result fails no run, however often it is tried',
  async (disk) => {
    const [data, out] = [path.join(disk.dir, 'data'), scratchDir()];
    const { origin, requests } = await siteThat(() => disk.fill(64 * 1024));
    const full = /Analysing\n[^]*Runs cannot be kept in \S+data: the disk is full\./;
    expectFailure(await legwork(['audit', origin, ...FAST, '--data', data, '--out', out]), 3, full);
    const asked = requests.length;
    for (let tries = 1; tries <= 3; tries += 1)
      expectFailure(await legwork(['resume', '--data', data]), 3, full);
    expect(leftOvers(data)).toEqual([]);
    disk.empty();
    await expectResumed(data, out);
    expect(requests).toHaveLength(asked);
  },
  longTest,
);

testOnSmallDisk(
  'a full output folder is named, and the report is written later',
  async (disk) => {
    const [data, out] = [scratchDir(), path.join(disk.dir, 'out')];
    const { origin } = await siteThat(() => disk.fill(16 * 1024));
    const ran = await legwork(['audit', origin, ...FAST, '--data', data, '--out', out]);
    expectFailure(ran, 3, /The report cannot be written to \S+out: the disk is full\./);
    expect(leftOvers(out)).toEqual([]);
    disk.empty();
    await expectResumed(data, out);
  },
  longTest,
);

testOnSmallDisk(
  'a server on a full disk says so, and its audits go on once there is room',
  async (disk) => {
    const { ask, output } = await serveCommand(path.join(disk.dir, 'data'));
    const { origin } = await siteThat(() => disk.fill(64 * 1024));
    const settings = { startUrls: [origin], speed: 'max', concurrency: 1 };
    const { runId } = (await ask('POST /v1/audits', settings)).body;
    const progress = async () => (await ask(`GET /v1/audits/${runId}?wait=1`)).body.progress;
    // More claims than a run is given without progress.
    let seen;
    do seen = await progress();
    while (seen.claims < 5 || !seen.message.startsWith('Held up'));
    expect(seen.message).toMatch(/the disk is full: 21 pages/);
    expect(output.stderr).toMatch(/will be tried again: Runs cannot be kept in .*the disk is full/);
    disk.fill();
    const refused = await ask('POST /v1/audits', settings);
    expect(refused).toMatchObject({
      status: 503,
      body: { detail: expect.stringMatching(/^[^/]*disk is full[^/]*$/) },
    });
    disk.empty();
    expect(await ended(ask, runId)).toMatchObject({ state: 'completed', pagesCrawled: 21 });
    expect((await ask('GET /v1/credits')).body).toMatchObject({ spent: 1, held: 0 });
  },
  longTest,
);

/** Root may write anywhere, so it runs the command as nobody. */
function asUser(args, cwd) {
  const isRoot = process.getuid() === 0;
  fs.chmodSync(scratchRoot(), 0o755);
  const user = isRoot ? { uid: 65534, gid: 65534 } : {};
  const command = [path.resolve('dist', 'bin', 'legwork.mjs'), ...args];
  return startProcess(process.execPath, command, { cwd, env: { HOME: cwd }, ...user }).done;
}

function openFolder() {
  const dir = scratchDir();
  fs.chmodSync(dir, 0o777);
  return dir;
}

test('an unwritable folder is named before any request', async () => {
  const cwd = openFolder();
  fs.mkdirSync(path.join(cwd, 'closed'), { mode: 0o555 });
  const { origin, requests } = await serveSite(PAGES);
  const ran = (data, out) => asUser(['audit', origin, '--data', data, '--out', out], cwd);
  expectFailure(
    await ran('closed', 'out'),
    3,
    /Runs cannot be kept in \S+closed: permission is denied\./,
  );
  expectFailure(
    await ran('data', 'closed'),
    2,
    /report cannot be written to closed: permission is denied/,
  );
  expect(requests).toEqual([]);
});

longTest('folders that become unwritable under way are named, and the run resumes', async () => {
  const cwd = openFolder();
  const [data, out] = ['data', 'out'].map((name) => path.join(cwd, name));
  const journal = () => path.join(data, 'journals', fs.readdirSync(path.join(data, 'journals'))[0]);
  const { origin } = await siteThat(() => fs.chmodSync(journal(), 0o555));
  const denied = /Runs cannot be kept in \S+data: permission is denied\./;
  const resume = () => asUser(['resume', '--data', data], cwd);
  expectFailure(
    await asUser(['audit', origin, ...FAST, '--data', data, '--out', out], cwd),
    3,
    denied,
  );
  // More often than a run that crashes is given.
  for (let tries = 1; tries <= 3; tries += 1) expectFailure(await resume(), 3, denied);
  fs.chmodSync(journal(), 0o755);
  fs.chmodSync(data, 0o555);
  expectFailure(await resume(), 3, denied);
  fs.chmodSync(data, 0o755);
  fs.mkdirSync(path.join(out, 'sitemaps'), { mode: 0o555 });
  expectFailure(await resume(), 3, /report cannot be written to \S+out: permission is denied\./);
  fs.rmdirSync(path.join(out, 'sitemaps'));
  expect(await resume()).toMatchObject({ code: 0 });
  await expectUndisturbed(out);
});

const RESULT_DAMAGE = {
  'overwritten within': (file) => fs.writeFileSync(file, fs.readFileSync(file).fill(0x55, 4096)),
  'cut short': (file) => fs.truncateSync(file, 9000),
  missing: (file) => fs.rmSync(file),
};

for (const [how, damage] of Object.entries(RESULT_DAMAGE)) {
  longTest(`a result file that is ${how} is named, and made again without a request`, async () => {
    const cwd = scratchDir();
    const { origin, requests } = await serveSite(PAGES);
    const { runId } = (await auditWithCommand([origin], { cwd })).summary;
    const asked = requests.length;
    const folder = path.join(cwd, 'data', 'results', runId);
    damage(
      path.join(
        folder,
        fs.readdirSync(folder).find((name) => name.endsWith('.sqlite')),
      ),
    );
    const explained = await legwork(['explain', runId, origin], { cwd });
    expectFailure(
      explained,
      3,
      `is damaged or missing. To make it again, without a request: legwork resume ${runId}`,
    );
    expect(await legwork(['resume', runId, '--out', 'again'], { cwd })).toMatchObject({ code: 0 });
    await expectUndisturbed(path.join(cwd, 'again'));
    expect(requests).toHaveLength(asked);
  });
}

longTest("damage to a project's last run does not stop its next", async () => {
  const cwd = scratchDir();
  const args = [(await serveSite(PAGES)).origin, '--project', 'shop', '--trust-lastmod'];
  await auditWithCommand(args, { cwd });
  for (const folder of ['journals', 'results'].map((name) => path.join(cwd, 'data', name))) {
    for (const entry of fs.readdirSync(folder, { recursive: true, withFileTypes: true }))
      if (entry.isFile()) fs.writeFileSync(path.join(entry.parentPath, entry.name), 'noise');
  }
  const { code, summary } = await auditWithCommand(args, { cwd });
  expect({ code, ...summary }).toMatchObject({ code: 0, state: 'completed', pagesCrawled: 21 });
  expect(summary.notes.join()).toMatch(/Nothing was compared.*is damaged/);
});

longTest('damaged records are named, and left as they are', async () => {
  const data = scratchDir();
  const file = path.join(data, 'records.sqlite');
  fs.writeFileSync(file, 'noise'.repeat(2000));
  expectFailure(
    await legwork(['resume', '--data', data]),
    3,
    /cannot be kept in .*: the database is damaged/,
  );
  expect(fs.readFileSync(file, 'utf8')).toBe('noise'.repeat(2000));
});

test('audits that make their data folder at the same moment share it, and its key', async () => {
  const data = path.join(scratchDir(), 'new', 'data');
  const { origin } = await serveSite(PAGES);
  const config = path.join(scratchDir(), 'secret.json');
  fs.writeFileSync(config, JSON.stringify({ staging: { headers: { 'X-Secret': 'hush' } } }));
  const args = [origin, '--data', data, '--config', config];
  const audits = await Promise.all([1, 2, 3].map(() => auditWithCommand(args)));
  for (const { code, out } of audits) {
    expect(code).toBe(0);
    await expectUndisturbed(out);
  }
  expect(fs.readdirSync(data).filter((name) => name.startsWith('secret'))).toEqual(['secret.key']);
});

longTest('of two resumes of one run, one finishes it and the other says why not', async () => {
  const [data, out] = [scratchDir(), scratchDir()];
  const site = await siteThat(() => killed.child.kill('SIGKILL'));
  const killed = startLegwork(['audit', site.origin, ...FAST, '--data', data, '--out', out]);
  await killed.done;
  const held = [];
  site.routes['/p15'] = (_request, response) => void held.push(response);
  const resumes = [1, 2].map(() => legwork(['resume', '--data', data]));
  expectFailure(await Promise.race(resumes), 2, /Another process is working on run/);
  await until(() => held.length > 0);
  held[0].setHeader('content-type', 'text/html; charset=utf-8').end(PAGES['/p15'].body);
  expect((await Promise.all(resumes)).map(({ code }) => code).sort()).toEqual([0, 2]);
  expect(held).toHaveLength(1);
  await expectUndisturbed(out);
});
