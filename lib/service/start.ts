import { openAccess, sealCookies } from '../crawl/access.js';
import { BaselineStatuses } from '../crawl/baseline-statuses.js';
import { CrawlHours } from '../crawl/crawl-hours.js';
import { startUrlsToCheck, takeFirstLook } from '../crawl/start/first-look.js';
import { HostShare } from '../crawl/host-share/share.js';
import type { Engine } from '../crawl/leg.js';
import type { RunRecord } from '../crawl/run/record.js';
import { RunStore } from '../crawl/run/store.js';
import type { StartCheck } from '../crawl/start/start-verdict.js';
import type { UrlListResult } from '../crawl/task.js';
import { Traffic } from '../crawl/traffic.js';
import { policyForStartHosts, PUBLIC_ONLY } from '../fetch/address-guard.js';
import type { AddressPolicy, Web } from '../fetch/http.js';
import type { Platform } from '../platform/ports.js';
import { InputError } from '../settings/parse.js';
import { renderViewOf } from '../settings/render.js';
import { readResolveRule } from '../settings/requests.js';
import type { Settings } from '../settings/settings.js';
import { createRun, newRunId, type NewRun, type Ownership } from './create-run.js';

export interface StartOptions {
  /** Lets a source be on localhost or a private host. Only for callers whom the operator trusts. */
  allowPrivate?: boolean;
  /** Gives up the start check. No run is created, and the call rejects. */
  signal?: AbortSignal;
  onCheck?: (check: StartCheck) => void;
  /** Cuts the start check short. The run is created, and its crawl makes the requests that are left. */
  hurry?: AbortSignal;
  runId?: string;
  /** Whose runs it shares a host's rate with. */
  account?: string;
  /** Called only once the run is about to be stored. */
  ownership?: () => Promise<Ownership>;
  /** The run from which `trustLastmod` carries pages over. */
  previousRunId?: string;
  /** The run to compare with. */
  baselineRunId?: string;
  /** Rows of the list file that are not URLs. */
  rejectedRows?: readonly { text: string; place: string; problem: string }[];
}

/** What the operator allows by naming these URLs. */
export async function policyFor(
  web: Web,
  urls: readonly string[],
  unresolved: readonly string[] = [],
): Promise<AddressPolicy> {
  const hosts = new Map(urls.map((url) => new URL(url)).map((url) => [url.host, url.hostname]));
  const starts = [...hosts].map(async ([host, hostname]) => {
    // A name that does not resolve earns no trust; the start check will say what is wrong with it.
    const addresses = unresolved.includes(hostname)
      ? []
      : await web.resolve(hostname).catch(() => []);
    return { host, addresses };
  });
  return policyForStartHosts(await Promise.all(starts));
}

/** The URLs whose hosts a user vouches for by naming them. */
export function namedSourcesOf(settings: Settings): string[] {
  const { startUrls, sitemapUrls, feedUrls, listUrls, pinnedUrls, newSite, migration } = settings;
  const first = startUrls.length > 0 ? [] : [...listUrls.slice(0, 1), ...pinnedUrls.slice(0, 1)];
  const movedTo = [newSite ?? [], migration[0]?.to ?? []].flat();
  return [...startUrls, ...sitemapUrls, ...feedUrls, ...first, ...movedTo];
}

function policyForSources(web: Web, settings: Settings, hasProxy: boolean): Promise<AddressPolicy> {
  const urls = namedSourcesOf(settings);
  // DNS has no say on a name that `resolve` or the proxy answers for.
  const names = urls
    .map((url) => new URL(url).hostname)
    .filter((name) => !/^[\d.]+$|^\[|(?:^|\.)localhost$/.test(name));
  return policyFor(
    web,
    urls,
    hasProxy ? names : settings.resolve.map((rule) => readResolveRule(rule).hostname),
  );
}

async function assertUsable(settings: Settings): Promise<void> {
  for (const name of ['listFile', 'robotsTxtFile', 'caFile', 'migrationFile'] as const) {
    if (settings[name] !== null)
      throw new InputError(`${name}: files are not read here. Give the content instead.`);
  }
  for (const name of ['linkRegions', 'mainContentSelector', 'renderWaitFor'] as const) {
    for (const selector of [settings[name] ?? []].flat()) {
      const problem = (await import('../parse/dom/regions.js')).selectorProblem(selector);
      if (problem) throw new InputError(`${name}: ${problem}`);
    }
  }
  for (const extraction of settings.extractions) {
    const problem = (await import('../parse/extract/select.js')).selectionProblem(extraction);
    if (problem) throw new InputError(`The extraction "${extraction.name}": ${problem}`);
  }
}

/** Pages are carried over only from a run that saw the site the same way. */
async function reuseOf(
  platform: Platform,
  settings: Settings,
  runId: string | undefined,
): Promise<RunRecord['reuses']> {
  const previous =
    settings.trustLastmod && runId !== undefined
      ? await new RunStore(platform, runId).read()
      : null;
  const viewOf = ({ userAgent, linkRegions, mainContentSelector, staging }: Settings) =>
    JSON.stringify([userAgent, linkRegions, mainContentSelector, staging.productionHost]);
  if (previous === null || viewOf(previous.settings) !== viewOf(settings)) return null;
  const takenBy = ({ extractions, matches, fileTypes, purpose }: Settings) =>
    JSON.stringify([extractions, matches, fileTypes.includes('pdf'), purpose]);
  if (takenBy(previous.settings) !== takenBy(settings)) return null;
  if (renderViewOf(previous.settings) !== renderViewOf(settings)) return null;
  return { runId: previous.runId, takes: 'unmodified' };
}

function listOf({ listUrls }: Settings, { rejectedRows = [] }: StartOptions): UrlListResult {
  return {
    key: 'list',
    kind: 'list',
    urls: listUrls,
    rejectedRows: rejectedRows.map(({ text, place, problem }) => ({
      url: text,
      reason: 'not-a-url',
      foundOn: place,
      detail: problem,
    })),
  };
}

/** Refuses settings that cannot work, and then gives what requests under them need. */
export async function reachFor(
  { platform, web }: Engine,
  settings: Settings,
  allowPrivate = false,
) {
  await assertUsable(settings);
  const { connection, session } = await openAccess(settings, platform.secrets, null);
  const addressPolicy = allowPrivate
    ? await policyForSources(web, settings, connection.proxy !== null)
    : PUBLIC_ONLY;
  return { connection, session, addressPolicy };
}

type Checked =
  'addressPolicy' | 'results' | 'traffic' | 'cookies' | 'ending' | 'wait' | 'owesFirstLook';

/** Looks at the start URLs. With `runId`, it leaves that to the crawl while others use the host's rate. */
export async function checkStart(
  { platform, web }: Engine,
  settings: Settings,
  options: Omit<StartOptions, 'ownership' | 'previousRunId' | 'rejectedRows'>,
): Promise<Pick<NewRun, Checked>> {
  const { clock, secrets } = platform;
  const signal = AbortSignal.any([options.signal, options.hurry].filter((each) => !!each));
  if (settings.render) web.assertCanRender?.(settings);
  const reach = await reachFor({ platform, web }, settings, options.allowPrivate);
  const { connection, session, addressPolicy } = reach;

  const hours = await CrawlHours.from(settings, clock.now());
  const wait = hours.windowWait(clock.now());
  const putOff = (unchecked: StartCheck['unchecked']) => {
    for (const url of startUrlsToCheck(settings))
      options.onCheck?.({ url, hops: [], problem: null, unchecked });
    return { addressPolicy, results: [], owesFirstLook: true as const };
  };
  if (wait !== null) return { ...putOff('outside-hours'), wait };

  const baseline = await BaselineStatuses.read(platform.blobs, options.baselineRunId);
  const traffic = new Traffic(settings);
  const { runId, account } = options;
  const isPaced = runId !== undefined && settings.speed !== 'max';
  const share = isPaced ? new HostShare(platform, { runId, account, settings }, traffic) : null;
  try {
    if (share !== null && (await share.join()) > clock.now()) return putOff('host-busy');
    if (traffic.takePulse(clock.now()).heldUntil !== null) return putOff('asked-to-wait');
    const client = web.openClient(addressPolicy, connection);
    const parts = { settings, client, session, clock, signal, baseline, traffic, hours };
    const look = await takeFirstLook(parts, options).finally(() => client.close());
    options.signal?.throwIfAborted();
    return { addressPolicy, ...look, traffic, cookies: sealCookies(session, secrets) };
  } finally {
    await share?.leave();
  }
}

/** Checks the start URLs, creates the run and enqueues its first step. */
export async function startRun(
  engine: Engine,
  settings: Settings,
  options: StartOptions = {},
): Promise<RunRecord> {
  const { platform } = engine;
  const createdAt = platform.clock.now();
  const { runId = newRunId(platform, createdAt) } = options;
  const checked = await checkStart(engine, settings, { ...options, runId });
  return createRun(platform, {
    ...checked,
    ...((await options.ownership?.()) ?? { project: null }),
    runId,
    settings,
    baselineRunId: options.baselineRunId,
    createdAt,
    reuses: await reuseOf(platform, settings, options.previousRunId),
    results: [listOf(settings, options), ...checked.results],
  });
}
