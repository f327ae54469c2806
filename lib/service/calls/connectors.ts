import { z } from 'zod';
import { HOUR, sleep } from '../../platform/time.js';
import { ConnectorDefinition, type ConnectorInput } from '../../settings/connector.js';
import { RuleName } from '../../settings/extraction.js';
import { InputError, parseInput } from '../../settings/parse.js';
import { SettingsObject } from '../../settings/settings.js';
import { assertMayWrite, type Call } from '../accounts/caller.js';
import { isBeingRun, latestCrawlOf, sendForConnectors } from '../connectors/owed.js';
import { changeConnector, connectorsRecord, folderOf } from '../connectors/record.js';
import type { Connector, ConnectorOutput } from '../connectors/record.js';
import { inUseUntil } from '../connectors/unused.js';
import type { Project } from '../projects/projects.js';
import { Refusal } from '../refusal.js';
import { ownProject } from './access.js';

const MAX_CONNECTORS = 20;
const POLL_MS = 200;

export interface ConnectorName {
  /** Its id or name. */
  project: string;
  connector: string;
}

export interface ConnectorView {
  name: string;
  definition: ConnectorDefinition;
  isRunning: boolean;
  latest: ConnectorOutput | null;
  /** Why its last try gave nothing. `latest` is then from before. */
  failure: string | null;
}

function viewOf({ platform }: Call, connector: Connector): ConnectorView {
  const { name, definition, isRequested, latest, failure } = connector;
  const isRunning = isRequested || isBeingRun(platform, connector);
  return {
    name,
    definition,
    isRunning,
    latest: latest?.output ?? null,
    failure: failure?.message ?? null,
  };
}

function noSuchConnector(name: string): Refusal {
  return new Refusal('not-found', `The project has no connector ${JSON.stringify(name)}.`);
}

async function connectorsOf({ platform }: Call, project: Project): Promise<Connector[]> {
  return (await connectorsRecord(platform, project.id).read())?.connectors ?? [];
}

async function ownConnector(call: Call, named: ConnectorName) {
  const project = await ownProject(call, named.project);
  const connector = (await connectorsOf(call, project)).find(
    ({ name }) => name === named.connector,
  );
  if (connector === undefined) throw noSuchConnector(named.connector);
  return { project, connector, key: { projectId: project.id, id: connector.id } };
}

/** Notes that someone has looked at it, which keeps its project's schedule going. */
export async function openConnector(call: Call, named: ConnectorName): Promise<Connector> {
  const { connector, key } = await ownConnector(call, named);
  const openedAt = call.platform.clock.now();
  if (openedAt - connector.openedAt > HOUR) {
    await changeConnector(call.platform, key, (current) => ({ ...current, openedAt }));
  }
  return connector;
}

export async function definitionFor(project: Project, input: ConnectorInput) {
  const definition = parseInput(ConnectorDefinition, input);
  const { selectorProblemOf } = await import('../../connectors/read-page.js');
  const problem = selectorProblemOf(definition);
  if (problem !== null) throw new InputError(problem);
  const { purpose, fileTypes } = SettingsObject.parse(project.settings);
  if (purpose !== 'content') {
    throw new Refusal(
      'conflict',
      `Project ${project.name} keeps no page bodies. Set its purpose to content, and crawl it. An audit changes the project only with --save, or saveSettings.`,
    );
  }
  const missing = definition.fileTypes.find((type) => !fileTypes.includes(type));
  if (missing === undefined) return definition;
  throw new InputError(
    `fileTypes: the project does not crawl ${missing}. Add it to its fileTypes.`,
  );
}

export async function crawlToRead({ platform }: Call, project: Project) {
  const run = await latestCrawlOf(platform, project);
  if (run !== null) return run;
  throw new Refusal('conflict', `Project ${project.name} has no completed or partial run yet.`);
}

export async function listConnectors(call: Call, project: string): Promise<ConnectorView[]> {
  const connectors = await connectorsOf(call, await ownProject(call, project));
  return connectors.map((connector) => viewOf(call, connector));
}

/** Waits up to `waitMs` for it to stop running. */
export async function readConnector(call: Call, named: ConnectorName, waitMs = 0) {
  const { clock } = call.platform;
  for (const until = clock.now() + waitMs; ; await sleep(clock, POLL_MS)) {
    const view = viewOf(call, await openConnector(call, named));
    if (!view.isRunning || clock.now() >= until) return view;
  }
}

/** Creates it, or replaces its definition. Its entities stay until it runs again. */
export async function saveConnector(call: Call, named: ConnectorName, input: ConnectorInput) {
  const { platform, caller } = call;
  assertMayWrite(caller);
  const project = await ownProject(call, named.project);
  const { name } = parseInput(z.object({ name: RuleName }), { name: named.connector });
  const definition = await definitionFor(project, input);
  const now = platform.clock.now();
  const fresh = { id: platform.randomId(), name, edition: 0, createdAt: now, ranAt: now };
  const idle = { isRequested: false, attempt: null, latest: null };
  await connectorsRecord(platform, project.id).update((stored) => {
    const { connectors = [], inUseUntil: used = 0 } = stored ?? {};
    const old = connectors.find((each) => each.name === name);
    const others = connectors.filter((each) => each !== old);
    if (others.length >= MAX_CONNECTORS)
      throw new Refusal('conflict', `A project has at most ${MAX_CONNECTORS} connectors.`);
    const kept = old ?? { ...fresh, ...idle };
    const isSame = JSON.stringify(old?.definition) === JSON.stringify(definition);
    const edition = kept.edition + Number(!isSame);
    const saved = { ...kept, definition, edition, openedAt: now, failure: null };
    return {
      account: project.account,
      connectors: [...others, saved].sort((a, b) => (a.name < b.name ? -1 : 1)),
      inUseUntil: Math.max(used, old ? inUseUntil(old, now) : 0),
    };
  });
  return readConnector(call, named);
}

export async function removeConnector(call: Call, named: ConnectorName): Promise<void> {
  const { platform, caller } = call;
  assertMayWrite(caller);
  const { project, connector } = await ownConnector(call, named);
  await connectorsRecord(platform, project.id).update(
    (stored) =>
      stored && {
        ...stored,
        connectors: stored.connectors.filter(({ id }) => id !== connector.id),
        inUseUntil: Math.max(stored.inUseUntil, inUseUntil(connector, platform.clock.now())),
      },
  );
  await platform.blobs.removeAll(folderOf(project.id, connector.id));
}

/** Has it read the project's latest crawl, whose id is returned. Free, and makes no request. */
export async function requestConnectorRun(call: Call, named: ConnectorName): Promise<string> {
  const { platform, caller } = call;
  assertMayWrite(caller);
  const { project, key } = await ownConnector(call, named);
  const { runId } = await crawlToRead(call, project);
  const ranAt = platform.clock.now();
  await changeConnector(platform, key, (current) => ({ ...current, isRequested: true, ranAt }));
  await sendForConnectors(platform, runId);
  return runId;
}
