import { expect, test } from '@jest/globals';
import { systemNetwork } from '../../lib/fetch/network.js';
import { undiciWeb } from '../../lib/fetch/undici-web.js';
import { openLocalPlatform } from '../../lib/platform/local/platform.js';
import { withRetries } from '../../lib/platform/retrying.js';
import { LOCAL_CALLER } from '../../lib/service/accounts/caller.js';
import { ledgerOf, readCredits, setBalance } from '../../lib/service/accounts/credits.js';
import { waitForAudit } from '../../lib/service/calls/audits.js';
import { startAudit } from '../../lib/service/calls/start-audit.js';
import { driveRun } from '../../lib/service/drive.js';
import { openResult } from '../../lib/service/run-result.js';
import { readRun, resumeRun } from '../../lib/service/runs.js';
import { startRun } from '../../lib/service/start.js';
import { Worker } from '../../lib/service/worker.js';
import { localCallerLimits } from '../../lib/settings/caller-limits.js';
import { parseSettings } from '../../lib/settings/parse.js';
import { seededRandom } from '../simulation/random.js';
import { comparable } from '../support/comparable.js';
import { longTest } from '../support/long.js';
import { flatSite } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';

const web = undiciWeb(systemNetwork);

/** While `state.isOn`, one call in five throws: half of them before, and half after taking effect. */
function failing(store, methods, random, state) {
  const call =
    (method) =>
    async (...args) => {
      const when = state.isOn && random.chance(0.2) ? random.pick(['before', 'after']) : null;
      if (when !== null) state.struck.add(method);
      const result = when === 'before' ? undefined : await store[method](...args);
      if (when === null) return result;
      throw Object.assign(new Error('injected'), { code: 'EIO' });
    };
  return Object.fromEntries(methods.split(' ').map((method) => [method, call(method)]));
}

function failingPlatform(seed) {
  const local = openLocalPlatform(scratchDir());
  const state = { isOn: true, struck: new Set() };
  const spoil = (store, methods) =>
    failing(store, methods, seededRandom(`${seed} ${methods}`), state);
  const bare = {
    ...local,
    timing: { ...local.timing, checkpointMs: 40 },
    records: spoil(local.records, 'read write list listActive remove'),
    blobs: spoil(
      local.blobs,
      'put get putFile putStream readablePath sizeOf list remove removeAll',
    ),
    queue: spoil(local.queue, 'send'),
  };
  return { local, state, bare };
}

async function reportOf(platform, runId) {
  const file = await openResult(platform, await readRun(platform, runId));
  const tables = ['pages', 'findings', 'resources', 'skipped'].map((name) => [
    name,
    [...file[name]()],
  ]);
  const report = comparable({ summary: file.summary(), ...Object.fromEntries(tables) });
  file.close();
  return report;
}

async function workload(local) {
  const site = await serveSite(flatSite(24, { delayMs: 15 }));
  const input = { startUrls: [site.origin], speed: 'max', concurrency: 2, legSeconds: 0.1 };
  const settings = parseSettings({ ...input, maxLegs: null });
  const start = () => startRun({ platform: local, web }, settings, { allowPrivate: true });
  const { runId } = await start();
  await driveRun({ platform: local, web }, local.queue, runId);
  return { site, start, expected: await reportOf(local, runId) };
}

test('served audits come through a store that fails one call in five, and are charged once each', async () => {
  const { local, state, bare } = failingPlatform('served');
  const { site, expected } = await workload(local);
  await setBalance(local, 'default', 10);
  const platform = { ...bare, ...withRetries(bare, 'The store failed') };
  const call = {
    platform,
    web,
    limits: localCallerLimits('serve', { allowPrivate: true }),
    caller: LOCAL_CALLER,
  };
  const worker = new Worker(call, { onError: () => undefined });
  local.queue.deliverTo(worker.receive);
  worker.start();

  const settings = { startUrls: [site.origin], speed: 'max', concurrency: 2 };
  const runIds = [];
  // As a client does: a start that fails is sent again under its key.
  for (let tries = 1; runIds.length < 3; tries += 1) {
    const started = await startAudit(call, { settings }, { key: `key ${runIds.length}` }).catch(
      (error) => (tries > 10 || error.message !== 'injected' ? Promise.reject(error) : null),
    );
    if (started !== null) runIds.push(started.run.runId);
  }
  for (const runId of runIds) await waitForAudit(call, runId, { ms: 100_000 });
  for (let look = 0; look < 3; look += 1) await readCredits(platform, 'default');
  await worker.stop();

  for (const runId of runIds) expect(await reportOf(local, runId)).toEqual(expected);
  expect(await readCredits(local, 'default')).toMatchObject({ balance: 7, spent: 3, held: 0 });
  const charged = [];
  for await (const { item } of ledgerOf(local, 'default')) if (item.runId) charged.push(item.runId);
  expect(charged.sort()).toEqual(runIds.sort());
  expect([...state.struck]).toEqual(expect.arrayContaining(['read', 'write', 'putStream', 'send']));
  local.close();
});

longTest(
  'where no call is tried again, however often a run is stopped, it resumes to the same report',
  async () => {
    const { local, state, bare } = failingPlatform('bare');
    const { start, expected } = await workload(local);
    const { runId } = await start();
    // Were the record out of reach too, the attempt could not be taken back.
    const platform = { ...bare, records: local.records };
    for (let run = { resultKey: null }; run.resultKey === null && run.state !== 'dead';) {
      await resumeRun(local, runId);
      run = await driveRun({ platform, web }, local.queue, runId).catch((error) => {
        expect(error.message).toBe('injected');
        return run;
      });
    }
    expect(await reportOf(local, runId)).toEqual(expected);
    expect(state.struck.size).toBeGreaterThan(1);
    local.close();
  },
);

test('a write whose reply was lost counts as won, and one that lost to another as lost', async () => {
  const local = openLocalPlatform(scratchDir());
  const record = { collection: 'things', id: 'a', revision: 1, active: false, body: 'ours' };
  const writeAfter = (first) => {
    let isFirst = true;
    const write = async (asked) => {
      if (!isFirst) return local.records.write(asked);
      isFirst = false;
      await first(asked);
      throw new Error('no reply');
    };
    return withRetries({ ...local, records: { ...local.records, write } }, 'Failed').records.write;
  };
  const { write } = local.records;
  expect(await writeAfter(write)(record)).toBe(true);
  const theirs = (asked) => write({ ...asked, body: 'theirs' });
  expect(await writeAfter(theirs)({ ...record, id: 'b' })).toBe(false);
  const overtaken = (asked) => write(asked).then(() => write({ ...asked, revision: 2 }));
  await expect(writeAfter(overtaken)({ ...record, id: 'c' })).rejects.toThrow(
    'may have been stored',
  );
  local.close();
});
