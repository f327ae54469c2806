import { entitiesIn } from '../../connectors/entity-file.js';
import type { Entity, Sighting } from '../../connectors/entity.js';
import { ENTITY_FILES, type EntityFileName } from '../../connectors/files.js';
import { SECOND } from '../../platform/time.js';
import type { ConnectorInput } from '../../settings/connector.js';
import type { Call } from '../accounts/caller.js';
import { entityFileIn } from '../connectors/build.js';
import { assertHasContent, readPages } from '../connectors/stored-pages.js';
import { Refusal } from '../refusal.js';
import { openStoredCrawl } from '../stored-crawl.js';
import { ownProject } from './access.js';
import { crawlToRead, definitionFor, openConnector, type ConnectorName } from './connectors.js';
import { downloadOf, type Download } from './downloads.js';
import { cursorAt, positionAt, type Paged, type PageRequest } from './paging.js';

/** Keeps a page of long texts within Lambda's reply. */
const CHARACTERS_A_PAGE = 800_000;
const PREVIEWED = 5;
const PREVIEW_MS = 15 * SECOND;

async function latestOutputOf(call: Call, named: ConnectorName) {
  const { latest, name } = await openConnector(call, named);
  if (latest === null) throw new Refusal('conflict', `Connector ${name} has not run yet.`);
  return latest;
}

/** In order of id. `number` is that of the connector's run, to be given later as `since`. */
export async function listEntities(
  call: Call,
  named: ConnectorName,
  { limit, cursor, since }: PageRequest & { since?: number },
): Promise<Paged<Entity> & { number: number }> {
  const { folder, output } = await latestOutputOf(call, named);
  const { number } = output;
  const list = ['entities', named.project, named.connector];
  const [ofRun = String(number), after] = positionAt(list, cursor)?.split('.') ?? [];
  if (ofRun !== String(number)) {
    throw new Refusal('conflict', 'The connector has run again since this cursor. Begin anew.');
  }
  const items: Entity[] = [];
  let characters = 0;
  for (const entity of entitiesIn(await entityFileIn(call.platform, folder), {
    number,
    since,
    after,
  })) {
    characters += JSON.stringify(entity).length;
    const last = items.at(-1);
    if (last !== undefined && (items.length === limit || characters > CHARACTERS_A_PAGE)) {
      return { number, items, nextCursor: cursorAt(list, `${number}.${last.id}`) };
    }
    items.push(entity);
  }
  return { number, items, nextCursor: null };
}

export async function downloadEntities(
  call: Call,
  named: ConnectorName,
  name: string,
): Promise<Download> {
  const { folder } = await latestOutputOf(call, named);
  if (!Object.hasOwn(ENTITY_FILES, name)) {
    const names = Object.keys(ENTITY_FILES).join(' and ');
    throw new Refusal(
      'not-found',
      `A connector has no file ${JSON.stringify(name)}, only ${names}.`,
    );
  }
  const bytes = (await call.platform.blobs.sizeOf(folder + name)) ?? 0;
  const mediaType = ENTITY_FILES[name as EntityFileName];
  return downloadOf(call, folder + name, { name, mediaType, description: 'Entities', bytes });
}

/** A few of the entities that a definition would give. Nothing is stored. */
export async function previewEntities(
  call: Call,
  projectName: string,
  input: ConnectorInput,
): Promise<{ runId: string; items: Sighting[]; problems: string[] }> {
  const { platform } = call;
  const until = platform.clock.now() + PREVIEW_MS;
  const project = await ownProject(call, projectName);
  const definition = await definitionFor(project, input);
  const run = await crawlToRead(call, project);
  assertHasContent(run, definition);
  const [items, problems]: [Sighting[], string[]] = [[], []];
  for await (const { exchange, reading } of readPages(
    await openStoredCrawl(platform, run),
    run,
    definition,
  )) {
    items.push(...(reading?.sightings.slice(0, PREVIEWED - items.length) ?? []));
    if (reading?.problem) problems.push(`${exchange.url}: ${reading.problem}`);
    if (items.length === PREVIEWED || problems.length === PREVIEWED) break;
    if (platform.clock.now() < until) continue;
    problems.push('The time for a preview ran out before the end of the crawl.');
    break;
  }
  return { runId: run.runId, items, problems };
}
