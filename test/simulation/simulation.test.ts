import { expect, test } from '@jest/globals';
import { IS_LONG } from '../support/long.js';
import { comparable } from '../support/comparable.js';
import { injectFaults } from './faults.js';
import { seededRandom } from './random.js';
import { randomManner, randomScope, randomSite } from './workload.js';
import { auditVirtually, World } from './world.js';

// LEGWORK_SEEDS=17 repeats one schedule; LEGWORK_SEEDS=0-20000 searches longer.
const USUAL_SEEDS = IS_LONG ? 600 : 60;
const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.LEGWORK_SEEDS ?? `0-${USUAL_SEEDS - 1}`)
  .split('-')
  .map(Number);
const SCHEDULES_A_SITE = 10;
const HOUR = 3600_000;

async function workload(number) {
  const random = seededRandom(`site ${number}`);
  const [site, scope] = [randomSite(random), randomScope(random)];
  const undisturbed = await auditVirtually(site, { ...scope, concurrency: 1 });
  return { number, site, scope, expected: comparable(undisturbed) };
}

async function expectSameEnding(world, expected, label) {
  try {
    expect(comparable(await world.finish())).toEqual(expected);
    // Zombies and late messages get their chance to spoil a run that has ended.
    const { run } = world;
    await world.clock.runFor(HOUR);
    expect(world.run).toEqual(run);
    expect(world.errors).toEqual([]);
    expect(world.blobs.overwrites).toBe(0);
  } catch (error) {
    error.message = `${label()}\n${error.message}`;
    throw error;
  }
}

test(
  'seeded schedules of crashes, errors, zombies and late, lost and doubled messages change nothing',
  async () => {
    const met = new Set();
    let load;
    for (let seed = FIRST_SEED; seed <= LAST_SEED; seed += 1) {
      const number = Math.floor(seed / SCHEDULES_A_SITE);
      if (load?.number !== number) load = await workload(number);
      const random = seededRandom(seed);
      const world = new World(load.site, () => random.pick([5, 40, 300, 1500]));
      await world.start({ ...load.scope, ...randomManner(random) });
      const struck = injectFaults(world, random);
      await expectSameEnding(
        world,
        load.expected,
        () => `LEGWORK_SEEDS=${seed}: ${struck.join(', ')}`,
      );
      for (const item of [...struck, ...world.outcomes]) met.add(item);
    }
    if (LAST_SEED - FIRST_SEED + 1 < USUAL_SEEDS) return;
    // The schedules are worth something only if they reach the hard cases.
    const hardCases = ['lost', 'not-claimed', 'chain-ended', 'error after records.write'];
    expect([...met]).toEqual(expect.arrayContaining(hardCases));
  },
  HOUR,
);

test.each(['before', 'after'])(
  'a crash %s each port call in turn changes nothing',
  async (when) => {
    const { site, scope, expected } = await workload(2);
    const crashedAt = new Set();
    for (let target = 0, isPastTheEnd = false; !isPastTheEnd; target += 1) {
      const world = await new World(site).start({ ...scope, speed: 2, legSeconds: 1 });
      let calls = 0;
      world.faultAt = ({ process, call }) => {
        if (calls++ !== target) return undefined;
        crashedAt.add(`${process.split(' ')[0]} ${call}`);
        return { kind: 'crash', when };
      };
      await expectSameEnding(world, expected, () => `A crash ${when} call ${target}`);
      isPastTheEnd = calls <= target;
    }
    expect([...crashedAt].sort()).toEqual([
      'analysis blobs.get',
      'analysis blobs.put',
      'analysis blobs.putFile',
      'analysis blobs.readablePath',
      'analysis records.read',
      'analysis records.write',
      'leg blobs.get',
      'leg blobs.put',
      'leg blobs.remove',
      'leg http.send',
      'leg queue.send',
      'leg records.read',
      'leg records.write',
      'sweep queue.send',
      'sweep records.listActive',
    ]);
  },
  HOUR,
);
