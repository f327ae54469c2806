import { deserialize, serialize } from 'node:v8';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import { RunStore } from '../../lib/crawl/run/store.js';
import { DAY } from '../../lib/platform/time.js';
import { analyseAgain } from '../../lib/service/analyse-again.js';
import { runAnalysis } from '../../lib/service/analysis.js';
import { restoreAudit } from '../../lib/service/calls/audits.js';
import { listFiles } from '../../lib/service/calls/downloads.js';
import { compareAudits } from '../../lib/service/calls/results.js';
import { sendOnErrand } from '../../lib/service/errands.js';
import { analyseServedRun } from '../../lib/service/served-analysis.js';
import { archiveOldRuns } from '../../lib/service/retention/old-runs.js';
import { flatSite, page } from '../support/replies.js';
import { serveSite } from '../support/site.js';
import { audited, of, served } from './served.js';

/** Two ended runs, and a service whose messages wait in `sent` for the test to act on them. */
async function twoRuns(rest, given) {
  const live = served();
  const site = given ?? (await serveSite(flatSite(2)));
  const before = await audited(live, of(site, { external: false }, rest));
  const after = await audited(
    live,
    of(site, { external: false, exclude: [given ? '/5' : '/1'] }, rest),
  );
  await live.worker.stop();
  const sent = [];
  const platform = {
    ...live.platform,
    queue: { send: async (message) => void sent.push(message) },
  };
  return { call: { ...live, platform }, platform, sent, before, after };
}

async function filesOf({ blobs }, runId) {
  const keys = await blobs.list(`reports/${runId}/`);
  const texts = keys.filter((key) => !key.endsWith('.sqlite'));
  return Promise.all(texts.map(async (key) => [key, (await blobs.get(key)).toString('latin1')]));
}

test('an analysis that is always late takes a step for each part, repeats one that fails, and ends the same', async () => {
  const { platform, sent, after } = await twoRuns({ project: 'shop' });
  const { runId } = after;
  // Its files then have the end that the record has.
  await analyseAgain(platform, runId, {});
  await analyseServedRun(platform, sent.shift().runId);
  const inOneStep = await filesOf(platform, runId);
  expect(inOneStep.map(([key]) => key)).toContain(`reports/${runId}/changes.csv`);
  await platform.blobs.removeAll(`reports/${runId}/`);
  await analyseAgain(platform, runId, {});

  const failing = {
    ...platform,
    blobs: {
      ...platform.blobs,
      putFile: () => Promise.reject(new Error('crash')),
      putStream: () => Promise.reject(new Error('crash')),
    },
  };
  const successor = { ...platform, processes: { self: 'test', isGone: () => true } };
  const options = { publish: true, stepMs: 0 };
  const outcomes = [];
  while (sent.shift() !== undefined) {
    if (outcomes.length < 5)
      await expect(runAnalysis(failing, runId, options)).rejects.toThrow('crash');
    outcomes.push((await runAnalysis(successor, runId, options)).kind);
  }
  // The checks, the comparison, the text files and result.sqlite.
  expect(outcomes).toEqual([...Array(2 + inOneStep.length).fill('handed-on'), 'settled']);
  expect(await filesOf(platform, runId)).toEqual(inOneStep);
  const { resultKey, publishedFrom, draft } = await new RunStore(platform, runId).read();
  expect([publishedFrom, draft]).toEqual([resultKey, undefined]);
  expect(await platform.blobs.list(`results/${runId}/`)).toEqual(
    [resultKey, `results/${runId}/statuses.json`].sort(),
  );
});

describe('the checks and the result file of a large run', () => {
  const options = { publish: true, stepMs: 0, mostPagesInOnePart: 0 };
  // Slow enough to be spread over several checkpoints.
  const linking = (index) => ({
    ...page([], {
      body: `<h2 id="at${index}">Tea</h2><img src="/cup${index % 2}.png">
        <a href="/${(index + 1) % 6}#at${index}">next ${index}</a><a href="/0#at0">first</a>
        <nav><a href="/gone" rel="nofollow">é🍵</a><a href="https://other.test/${index}">out</a></nav>`,
    }),
    delayMs: 30,
  });

  /** A run of several checkpoints, with a baseline. Its analysis is due again, and its files are gone. */
  async function analysedOnce() {
    const replies = Object.fromEntries([0, 1, 2, 3, 4, 5].map((at) => [`/${at}`, linking(at)]));
    const site = await serveSite({ ...replies, '/': linking(5) });
    const { platform, sent, after } = await twoRuns({ project: 'shop' }, site);
    const { runId } = after;
    await analyseAgain(platform, runId, {});
    await analyseServedRun(platform, sent.shift().runId);
    const inOneStep = await filesOf(platform, runId);
    await platform.blobs.removeAll(`reports/${runId}/`);
    await analyseAgain(platform, runId, {});
    const record = () => new RunStore(platform, runId).read();
    const successor = { ...platform, processes: { self: 'test', isGone: () => true } };
    return { platform: successor, sent, runId, inOneStep, record };
  }

  test('are divided, survive a crash in each step, end the same and leave nothing behind', async () => {
    const { platform, sent, runId, inOneStep, record } = await analysedOnce();
    const crash = () => Promise.reject(new Error('crash'));
    const failing = { ...platform, blobs: { ...platform.blobs, putFile: crash, putStream: crash } };
    const stages = [];
    while (sent.shift() !== undefined) {
      await expect(runAnalysis(failing, runId, options)).rejects.toThrow('crash');
      await runAnalysis(platform, runId, options);
      const { reading, draft } = await record();
      if (reading === undefined) continue;
      const owed = draft?.owesLinks ? 'links' : draft?.owesComparison ? 'comparison' : 'files';
      stages.push(!reading.isDone ? 'reading' : draft === undefined ? 'checks' : owed);
    }
    expect([...new Set(stages)]).toEqual(['reading', 'checks', 'links', 'comparison', 'files']);
    expect(await filesOf(platform, runId)).toEqual(inOneStep);
    expect(new Map(inOneStep).get(`reports/${runId}/findings.csv`)).toContain('BROKEN_FRAGMENT');
    expect(await platform.blobs.list(`results/${runId}/`)).toEqual(
      [(await record()).resultKey, `results/${runId}/statuses.json`].sort(),
    );
  });

  test('leave only the earlier result behind when a step dies three times', async () => {
    const { platform, runId, record } = await analysedOnce();
    const stored = () => platform.blobs.list(`results/${runId}/`);
    const before = await stored();
    while ((await record()).draft === undefined) await runAnalysis(platform, runId, options);
    const putFile = () => Promise.reject(new Error('crash'));
    const failing = { ...platform, blobs: { ...platform.blobs, putFile } };
    for (let times = 0; times < 3; times++)
      await expect(runAnalysis(failing, runId, options)).rejects.toThrow('crash');
    expect((await stored()).length).toBeGreaterThan(before.length);
    expect((await runAnalysis(failing, runId, options)).kind).toBe('settled');
    expect(await stored()).toEqual(before);
  });

  test('end although nothing can be removed', async () => {
    const { platform, sent, runId, inOneStep, record } = await analysedOnce();
    const refuse = () => Promise.reject(new Error('refused'));
    const keeping = {
      ...platform,
      blobs: { ...platform.blobs, remove: refuse, removeAll: refuse },
    };
    while (sent.shift() !== undefined) await runAnalysis(keeping, runId, options);
    expect((await record()).state).toBe('completed');
    expect(await filesOf(platform, runId)).toEqual(inOneStep);
  });

  const halfFile = ({ draft }) => draft?.owesLinks && draft.resultKey;

  function rewritten(change) {
    return (gzipped) => {
      const bytes = gunzipSync(gzipped);
      const start = bytes.indexOf('\n') + 1;
      const stored = {
        head: JSON.parse(bytes.subarray(0, start)),
        data: deserialize(bytes.subarray(start)),
      };
      change(stored);
      const head = Buffer.from(`${JSON.stringify(stored.head)}\n`);
      return gzipSync(Buffer.concat([head, serialize(stored.data)]));
    };
  }
  const withVersion = (version) => rewritten(({ head }) => (head.formatVersion = version));
  const withAnotherUrl = rewritten(({ data }) => data.unlistedUrls.unshift('https://new.test/'));

  test.each([
    [
      'the link graph is cut short',
      ({ reading }) => reading?.linksKey,
      (bytes) => bytes.subarray(0, -9),
    ],
    ['the numbers are noise', ({ draft }) => draft?.owesLinks, () => Buffer.from('noise')],
    ['the graph is of another version', ({ reading }) => reading?.linksKey, withVersion(0)],
    [
      'the graph is that of other URLs',
      ({ reading, draft }) => !draft && reading?.linksKey,
      withAnotherUrl,
    ],
    ['half of the file is noise', halfFile, (bytes) => Buffer.alloc(bytes.length, 'noise')],
    ['half of the file is cut short', halfFile, (bytes) => bytes.subarray(0, bytes.length / 2)],
    ['half of the file is gone', halfFile, () => null],
  ])('start again when %s, and give up the third time', async (_what, keyIn, spoil) => {
    const { platform, sent, runId, inOneStep, record } = await analysedOnce();
    const { blobs } = platform;
    async function analyse(times) {
      while (sent.shift() !== undefined) {
        await runAnalysis(platform, runId, options);
        const key = keyIn(await record());
        if (!key || times-- <= 0) continue;
        const spoilt = spoil(await blobs.get(key));
        await (spoilt === null ? blobs.remove(key) : blobs.put(key, spoilt));
      }
    }
    await analyse(2);
    expect(await filesOf(platform, runId)).toEqual(inOneStep);
    await analyseAgain(platform, runId, {});
    await expect(analyse(3)).rejects.toThrow(/is missing|cannot be read|of other URLs/);
  });
});

test('comparing, restoring and publishing a large run are done outside the request, which says so', async () => {
  const { call, platform, sent, before, after } = await twoRuns();
  const { runId } = after;
  const stored = await platform.records.read({ collection: 'runs', id: runId });
  const record = JSON.parse(stored.body);
  const body = JSON.stringify({ ...record, digest: { ...record.digest, pagesCrawled: 100_000 } });
  await platform.records.write({ ...stored, revision: stored.revision + 1, body });

  async function eventually(ask, doing) {
    for (let times = 0; times < 2; times++)
      await expect(ask()).rejects.toThrow(`is ${doing} in the background`);
    expect(sent.splice(0)).toEqual([{ runId, step: 'analysis' }]);
    await analyseServedRun(platform, runId);
    return ask();
  }
  const compare = () => compareAudits(call, { before: before.runId, after: runId }, { limit: 1 });
  expect((await eventually(compare, 'comparing it')).summary.before.runId).toBe(before.runId);

  const files = await listFiles(call, runId);
  call.skip(400 * DAY);
  expect(await archiveOldRuns(platform, { months: 12, until: Infinity })).toEqual([]);
  expect(
    (await eventually(() => restoreAudit(call, runId), 'restoring it')).archivedAt,
  ).toBeUndefined();
  expect(await eventually(() => listFiles(call, runId), 'writing its files')).toEqual(files);
});

test('background work that keeps failing does not hold up what is asked for later', async () => {
  const { call, platform, before, after } = await twoRuns();
  const { runId } = after;
  const { resultKey } = await new RunStore(platform, before.runId).read();
  await platform.blobs.put(resultKey, Buffer.from('noise'));
  await sendOnErrand(platform, runId, { kind: 'compare', beforeId: before.runId });
  await expect(analyseServedRun(platform, runId)).rejects.toThrow('not a Legwork result');

  const files = await filesOf(platform, runId);
  await platform.blobs.removeAll(`reports/${runId}/`);
  call.skip(DAY / 24);
  await sendOnErrand(platform, runId, { kind: 'publish' });
  await analyseServedRun(platform, runId);
  expect((await filesOf(platform, runId)).length).toBe(files.length);
});
