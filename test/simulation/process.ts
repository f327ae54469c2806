import { sleep } from '../../lib/platform/time.js';

const NEVER = () => new Promise(() => {});

/**
 * One invocation's view of the world. Before each port call it asks `faultAt`, which may answer:
 *   { kind: 'crash', when }        the process is gone, before or after the call took effect
 *   { kind: 'error', when }        the call throws; 'after' is a write whose reply was lost
 *   { kind: 'freeze', when, ms }   the process stands still, and then goes on as a zombie
 */
export function spawnProcess(world, name, faultAt) {
  const { clock } = world;
  let isDead = false;
  let frozenUntil = 0;

  const whenRunning = async () => {
    while (clock.now() < frozenUntil) await sleep(clock, frozenUntil - clock.now());
    if (isDead) await NEVER();
  };
  const suffer = async (fault, when) => {
    if (fault?.when === when && fault.kind === 'crash') isDead = true;
    if (fault?.when === when && fault.kind === 'freeze') frozenUntil = clock.now() + fault.ms;
    await whenRunning();
    if (fault?.when === when && fault.kind === 'error') throw new Error('injected');
  };
  const guard = (target, port, methods) =>
    Object.fromEntries(
      methods.map((method) => [
        method,
        async (...args) => {
          await whenRunning();
          const fault = faultAt({ process: name, call: `${port}.${method}`, args });
          await suffer(fault, 'before');
          const result = await target[method](...args);
          await suffer(fault, 'after');
          return result;
        },
      ]),
    );

  const platform = {
    records: guard(world.records, 'records', ['read', 'write', 'listActive', 'list', 'remove']),
    blobs: guard(world.blobs, 'blobs', [
      'put',
      'get',
      'remove',
      'list',
      'removeAll',
      'putFile',
      'readablePath',
    ]),
    queue: guard(world.queue, 'queue', ['send']),
    triggers: world.triggers && guard(world.triggers, 'triggers', ['set', 'clear']),
    clock: {
      now: () => clock.now(),
      after: (ms, callback) => clock.after(ms, () => void whenRunning().then(callback)),
    },
    processes: { self: null, isGone: () => false },
    timing: world.timing,
    secrets: { seal: btoa, open: atob, environment: {} },
    randomId: () => world.randomId(),
  };
  const web = {
    resolve: (hostname) => world.web.resolve(hostname),
    openClient: () => ({
      ...guard(world.web.openClient(), 'http', ['send']),
      close: async () => {},
    }),
  };
  return { platform, web };
}
