import net from 'node:net';
import { afterEach } from '@jest/globals';
import { undiciWeb } from '../../lib/fetch/undici-web.js';
import { openLocalPlatform } from '../../lib/platform/local/platform.js';
import { LOCAL_CALLER } from '../../lib/service/accounts/caller.js';
import { startIndexability } from '../../lib/service/calls/indexability.js';
import { driveRun } from '../../lib/service/drive.js';
import { readIndexabilityRecords } from './records.js';
import { localCallerLimits } from '../../lib/settings/caller-limits.js';
import { authority } from '../support/certificate.js';
import { page, sitemap } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';

export const ORIGIN = 'https://shop.example';
export const PUBLIC = '93.184.215.14';
export const CHALLENGE = { status: 403, headers: { 'cf-mitigated': 'challenge' } };

export const at = (path) => (path.startsWith('/') ? ORIGIN + path : path);
export const listing = (paths, options = undefined) => sitemap(paths.map(at), options);
export const headed = (head) => page([], { head });
export const NOINDEX = headed('<meta name="robots" content="noindex">');
export const canonical = (href) => headed(`<link rel="canonical" href="${href}">`);

/** The routes, and a sitemap that lists them. */
export const listed = (pages) => ({ '/sitemap.xml': listing(Object.keys(pages)), ...pages });

let trust;
const platforms = [];
afterEach(() => platforms.splice(0).forEach((platform) => platform.close()));

/** Short waits take no time. Long timers, the only ones that overlap a request, never fire. */
function leapingClock() {
  let now = Date.UTC(2027, 0, 4, 12);
  return {
    now: () => now,
    skip: (ms) => (now += ms),
    after(ms, callback) {
      if (ms >= 600_000) return () => {};
      const due = setImmediate(() => ((now += ms), callback()));
      return () => clearImmediate(due);
    },
  };
}

/** An https site with a public name, which only the injected resolver and dialler lead to. */
export async function shop(routes, { resolve = () => [PUBLIC], limits = {} } = {}) {
  if (trust === undefined) {
    const { ca, issue } = authority();
    trust = { ca, tls: issue('shop.example') };
  }
  const site = await serveSite(routes, { tls: trust.tls });
  const dataDir = scratchDir();
  const local = openLocalPlatform(dataDir);
  platforms.push(local);
  // The host's rate is looked at this often, also during a request.
  const timing = { ...local.timing, checkpointMs: 600_000 };
  const platform = { ...local, timing, clock: leapingClock() };
  const dial = ([value]) =>
    Object.defineProperty(net.connect(site.port, '127.0.0.1'), 'remoteAddress', { value });
  const real = undiciWeb({ dial, resolve: async (name) => resolve(name) });
  const sent = [];
  const openClient = (policy, connection = { proxy: null, resolve: [] }) => {
    const client = real.openClient(policy, { ...connection, ca: trust.ca });
    const send = async (request) => {
      sent.push({ url: request.url, at: platform.clock.now(), proxy: connection.proxy });
      const outcome = await client.send(request);
      world.afterAnswer?.(request.url);
      return outcome;
    };
    return { send, close: () => client.close() };
  };
  const call = {
    platform,
    web: { ...real, openClient },
    limits: localCallerLimits('serve', limits),
    caller: LOCAL_CALLER,
  };
  const world = {
    site,
    call,
    platform,
    dataDir,
    sent,
    afterAnswer: undefined,
    async start(inputs = {}, caller = {}) {
      const as = { ...call, caller: { ...LOCAL_CALLER, ...caller } };
      return (await startIndexability(as, { settings: { startUrl: ORIGIN, ...inputs } })).run;
    },
    async finish({ runId }) {
      const run = await driveRun(call, platform.queue, runId);
      const records = await readIndexabilityRecords(platform, run);
      const line = (...parts) => parts.filter(Boolean).join(' ').replace(`${ORIGIN}/`, '/');
      const requests = site.requests.splice(0);
      return {
        run,
        records,
        requests,
        ...records.summary,
        asked: requests.map(({ url }) => url),
        findings: records.findings.map(({ code, url }) => line(code, url)).sort(),
        changes: records.changes.map((each) => line(each.changeType, each.code, each.url)).sort(),
        finding: (path) => records.findings.find(({ url }) => url === at(path)),
      };
    },
    check: async (inputs, caller) => world.finish(await world.start(inputs, caller)),
  };
  return world;
}

export const checked = async (routes, inputs = undefined) => (await shop(routes)).check(inputs);
