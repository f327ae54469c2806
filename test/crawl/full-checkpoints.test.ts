// A checkpoint that is full is written while the crawl goes on.
import { beforeAll, expect, test } from '@jest/globals';
import { MINUTE } from '../../lib/platform/time.js';
import { World } from '../simulation/world.js';
import { comparable } from '../support/comparable.js';
import { flatSite, numbered, page } from '../support/replies.js';

const PAGES = 40;
/** Each page's facts then take 200 kB, and twenty fill a checkpoint. */
const IDS = numbered(1000, 'i'.repeat(200)).map((id) => `<i id="${id}"></i>`);
const SITE = flatSite(PAGES, { body: page([], { body: IDS.join('') }).body });
const WRITE_MS = 300;

/** Its store is slow. `fault` strikes at the first call of that name in the first checkpoint. */
async function slowWorld(name = undefined, fault = undefined) {
  const world = new World(SITE, () => 50);
  world.timing = { ...world.timing, checkpointMs: MINUTE };
  await world.start({ speed: 'max', concurrency: 2, probes: false });
  const put = world.blobs.put.bind(world.blobs);
  world.writes = [];
  world.blobs.put = async (key, bytes) => {
    if (/^journals.*-\d+\.json/.test(key)) {
      const asked = world.requested.length;
      await new Promise((resolve) => world.clock.after(WRITE_MS, resolve));
      world.writes.push({ requestsMeanwhile: world.requested.length - asked });
    }
    return put(key, bytes);
  };
  let hasBegun = false;
  world.faultAt = ({ call }) => {
    hasBegun ||= call === 'blobs.put';
    if (!hasBegun || call !== name || world.struckAt !== undefined) return undefined;
    world.struckAt = world.requested.length;
    return fault;
  };
  return world;
}

let undisturbed;
beforeAll(async () => {
  const world = await slowWorld();
  undisturbed = { world, report: comparable(await world.finish()) };
});

test('requests go on during the write, and none is made twice', () => {
  const { world, report } = undisturbed;
  expect(world.writes[0].requestsMeanwhile).toBeGreaterThan(4);
  expect(new Set(world.requested).size).toBe(world.requested.length);
  expect(report.pages).toHaveLength(PAGES + 1);
});

test.each([
  ['a crash once the blob is stored', 'blobs.put', { kind: 'crash', when: 'after' }],
  ['a commit whose reply is lost', 'records.write', { kind: 'error', when: 'after' }],
  [
    'a standstill that outlasts the lease',
    'blobs.put',
    { kind: 'freeze', when: 'after', ms: 11 * MINUTE },
  ],
])('%s changes nothing in the report', async (_, name, fault) => {
  const world = await slowWorld(name, fault);
  expect(comparable(await world.finish())).toEqual(undisturbed.report);
  expect(world.struckAt).toBeLessThan(PAGES);

  // A leg that wakes up without its lease asks for nothing more.
  const asked = world.requested.length;
  await world.clock.runFor(5 * MINUTE);
  expect([world.requested.length, world.errors, world.blobs.overwrites]).toEqual([asked, [], 0]);
  expect(world.outcomes.includes('lost')).toBe(fault.kind === 'freeze');
});
