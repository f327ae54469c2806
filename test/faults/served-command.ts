import { afterEach } from '@jest/globals';
import { clientOf } from '../support/api.js';
import { legwork, startLegwork } from '../support/command.js';
import { until } from '../support/site.js';

const running = [];
afterEach(async () => {
  for (const { child, done } of running.splice(0)) {
    child.kill('SIGKILL');
    await done;
  }
});

/** The built `legwork serve`, and a client with a key for it. */
export async function serveCommand(data) {
  const server = startLegwork(['serve', '--port', '0', '--allow-private', '--data', data]);
  running.push(server);
  const key = (await legwork(['keys', 'create', '--data', data])).stdout.trim();
  const urlOf = () => /serving on (http:\S+)/.exec(server.output.stdout)?.[1];
  await until(() => urlOf() !== undefined || server.child.exitCode !== null);
  return { ...server, ask: clientOf(urlOf(), key) };
}
