import type { EntityCounts } from '../../connectors/entity-file.js';
import type { Platform } from '../../platform/ports.js';
import type { ConnectorDefinition } from '../../settings/connector.js';
import { bodyOf, VersionedRecord } from '../../platform/versioned-record.js';

const COLLECTION = 'connectors';
const FORMAT_VERSION = 1;

/** What one run of a connector gave. */
export interface ConnectorOutput {
  /** Counts the connector's runs, from 1. */
  number: number;
  /** The crawl that it read. */
  runId: string;
  at: string;
  counts: EntityCounts;
  /** Sentences on what was left out. */
  notes: string[];
}

export interface Connector {
  id: string;
  name: string;
  definition: ConnectorDefinition;
  /** Counts the changes to its definition. */
  edition: number;
  createdAt: number;
  /** When someone last ran it by hand, and last read it or its entities. */
  ranAt: number;
  openedAt: number;
  isRequested: boolean;
  /** Tries since the last that came to an end. */
  attempt: { owner: string; process: string | null; at: number; count: number } | null;
  latest: { output: ConnectorOutput; edition: number; folder: string } | null;
  failure: { runId: string | null; message: string } | null;
}

/** One record a project. Its id is the project's. */
export interface ProjectConnectors {
  account: string;
  connectors: Connector[];
  /** Up to this time, a connector that has been deleted or made manual counted as in use. */
  inUseUntil: number;
}

export function connectorsRecord({ records }: Platform, projectId: string) {
  const key = { collection: COLLECTION, id: projectId };
  return new VersionedRecord<ProjectConnectors>(records, key, FORMAT_VERSION);
}

export async function everyProjectsConnectors({ records }: Platform) {
  return (await records.listActive(COLLECTION)).map((stored) => ({
    projectId: stored.id,
    ...(bodyOf(stored, FORMAT_VERSION) as ProjectConnectors),
  }));
}

/** Returns the connector as it then is, or null when it is gone. */
export async function changeConnector(
  platform: Platform,
  { projectId, id }: { projectId: string; id: string },
  change: (connector: Connector) => Connector,
): Promise<Connector | null> {
  const stored = await connectorsRecord(platform, projectId).update((current) => {
    const connector = current?.connectors.find((each) => each.id === id);
    if (current === null || connector === undefined) return current;
    const changed = change(connector);
    const connectors = current.connectors.map((each) => (each === connector ? changed : each));
    return changed === connector ? current : { ...current, connectors };
  });
  return stored?.connectors.find((each) => each.id === id) ?? null;
}

export function folderOf(projectId: string, connectorId?: string): string {
  return `connectors/${projectId}/${connectorId === undefined ? '' : `${connectorId}/`}`;
}

export async function removeConnectorsOf(platform: Platform, projectId: string): Promise<void> {
  await connectorsRecord(platform, projectId).remove();
  await platform.blobs.removeAll(folderOf(projectId));
}
