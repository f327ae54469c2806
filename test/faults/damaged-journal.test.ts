import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, expect, test } from '@jest/globals';
import { isSettled } from '../../lib/crawl/run/record.js';
import { stopRun } from '../../lib/service/runs.js';
import { seededRandom } from '../simulation/random.js';
import { randomSite } from '../simulation/workload.js';
import { auditVirtually, ORIGIN, World } from '../simulation/world.js';
import { comparable } from '../support/comparable.js';
import { IS_LONG } from '../support/long.js';
import { flatSite, page } from '../support/replies.js';

const SITE = randomSite(seededRandom('site 2'));
const SLOWLY = { speed: 2, legSeconds: 5 };

const DAMAGE = [
  (stored, key) => stored.delete(key),
  (stored, key) => stored.set(key, stored.get(key).subarray(0, 40)),
  (stored, key) => (stored.get(key)[stored.get(key).length >> 1] ^= 0xff),
  (stored, key) => stored.set(key, Buffer.alloc(0)),
];

const journalOf = ({ blobs }) =>
  [...blobs.stored.keys()].filter((key) => key.startsWith('journals/'));

/** Stops just before the first step of that kind for which `isTime` holds. */
async function heldBefore(step, world, isTime = () => true) {
  let held;
  world.deliveries = (message) => {
    if (held !== undefined || message.step !== step || !isTime(world.run)) return [0];
    held = message;
    return [];
  };
  await world.clock.runUntil(() => held !== undefined);
  return () => world.deliver(held);
}

let expected;
beforeAll(async () => (expected = comparable(await auditVirtually(SITE))));

test.each([
  ['analysis', () => true],
  ['leg', ({ leg }) => leg === 3],
])(
  'whichever blob is damaged before the %s, the report is that of an undisturbed run',
  async (step, isTime) => {
    const damaged = [];
    for (let at = 0, count = 1; at < count; at += IS_LONG || at >= count - 4 ? 1 : 4) {
      const world = await new World(SITE).start(SLOWLY);
      const goOn = await heldBefore(step, world, isTime);
      const keys = journalOf(world);
      count = keys.length;
      DAMAGE[damaged.length % DAMAGE.length](world.blobs.stored, keys[at]);
      damaged.push(keys[at]);
      goOn();
      expect({ key: keys[at], ...comparable(await world.finish()) }).toEqual({
        key: keys[at],
        ...expected,
      });
      expect(world.run.mends).toBeGreaterThan(0);
    }
    expect(damaged.join()).toMatch(/start-0.*snapshot/);
  },
);

async function beforeAnalysis(settings = {}) {
  const world = await new World(flatSite(30)).start({ ...SLOWLY, probes: false, ...settings });
  const goOn = await heldBefore('analysis', world);
  return { world, goOn, keys: journalOf(world), asked: world.requested.length };
}

test('only what was lost is requested again, also when the snapshot went with it', async () => {
  const { world, goOn, keys, asked } = await beforeAnalysis();
  for (const key of [keys[3], keys.at(-1)]) world.blobs.stored.delete(key);
  goOn();
  expect((await world.finish()).summary).toMatchObject({ state: 'completed', pagesCrawled: 31 });
  // A checkpoint holds two seconds of requests.
  expect(world.requested.length - asked).toBeGreaterThan(0);
  expect(world.requested.length - asked).toBeLessThanOrEqual(4);
});

test('a cancelled run requests nothing again, and reports what is left', async () => {
  const world = await new World(flatSite(30)).start(SLOWLY);
  await world.clock.runUntil(() => world.run.counts.pagesDone > 15);
  await stopRun(world.operator.platform, world.runId, 'cancel');
  const goOn = await heldBefore('analysis', world);
  const asked = world.requested.length;
  world.blobs.stored.delete(journalOf(world)[3]);
  goOn();
  const { summary } = await world.finish();
  expect(summary.state).toBe('cancelled');
  expect(summary.pagesCrawled).toBeGreaterThan(4);
  expect(world.requested).toHaveLength(asked);
});

test('a lost list of URLs is not made up', async () => {
  const { world, goOn, keys } = await beforeAnalysis({ listUrls: [`${ORIGIN}/a`, `${ORIGIN}/b`] });
  world.blobs.stored.delete(keys[0]);
  goOn();
  await expect(world.finish()).rejects.toThrow(/start-0.json.gz is missing.*start a new audit/);
  expect(world.run.state).toBe('failed');
});

test('a store that spoils everything does not keep a crawl going', async () => {
  const world = new World(flatSite(5));
  const put = world.blobs.put.bind(world.blobs);
  world.blobs.put = (key, bytes) => put(key, /\/id\d+-0/.test(key) ? Buffer.from('noise') : bytes);
  await world.start();
  await world.clock.runUntil(() => isSettled(world.run));
  expect(world.errors.map(({ message }) => message)).toEqual([
    expect.stringMatching(/3 times before/),
  ]);
});

test('a page whose key an earlier release spelt otherwise is still analysed', async () => {
  const site = { '/': page(['/50%-%7Ea']), '/50%-%7Ea': page([], { title: 'Half' }) };
  const world = await new World(site).start({ probes: false });
  const goOn = await heldBefore('analysis', world);
  const { stored } = world.blobs;
  const respelt = journalOf(world).filter((key) => {
    const json = gunzipSync(stored.get(key)).toString();
    const earlier = json.replace(`"page ${ORIGIN}/50%-%7Ea"`, `"page ${ORIGIN}/50%-~a"`);
    stored.set(key, gzipSync(earlier));
    return earlier !== json;
  });
  expect(respelt).toHaveLength(1);
  goOn();
  expect((await world.finish()).pages[1]).toMatchObject({ status: 200, title: 'Half' });
});
