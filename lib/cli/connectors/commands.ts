import path from 'node:path';
import { z } from 'zod';
import type { Sighting } from '../../connectors/entity.js';
import { ENTITY_FILES } from '../../connectors/files.js';
import type { ConnectorName, ConnectorView } from '../../service/calls/connectors.js';
import { prepareOutput } from '../../service/export.js';
import { readConfigFile } from '../../settings/config-file.js';
import { CONNECTOR_FIELDS, type ConnectorInput } from '../../settings/connector.js';
import { EXIT } from '../exit-codes.js';
import { DEFAULT_OUT_PARENT } from '../outcome.js';
import type { CommandOptions } from '../session.js';
import { answer, answerJson, tell } from '../terminal.js';

const CHARACTERS_SHOWN = 200;

/** The connectors of this machine, or of a deployment. */
export interface ConnectorDesk {
  list(project: string): Promise<ConnectorView[]>;
  preview(
    project: string,
    input: ConnectorInput,
  ): Promise<{ items: Sighting[]; problems: string[] }>;
  save(named: ConnectorName, input: ConnectorInput): Promise<ConnectorView>;
  /** Returns once it has ended. */
  run(named: ConnectorName): Promise<ConnectorView>;
  download(named: ConnectorName, file: string, to: string): Promise<void>;
  remove(named: ConnectorName): Promise<unknown>;
}

type Handler = (
  desk: ConnectorDesk,
  named: ConnectorName,
  options: CommandOptions,
) => Promise<unknown>;

async function definitionFrom({ config }: CommandOptions): Promise<ConnectorInput> {
  return config === undefined ? {} : readConfigFile(config, z.strictObject(CONNECTOR_FIELDS));
}

function describe({ name, definition, latest, failure }: ConnectorView): string {
  const head = `${name} (${definition.pageType} pages, ${definition.trigger})`;
  const counts = Object.entries(latest?.counts ?? {}).map(
    ([change, count]) => `${count} ${change}`,
  );
  const lines = [
    latest === null
      ? `${head}: not run yet`
      : `${head}, from run ${latest.runId}: ${counts.join(', ')}`,
    ...(latest?.notes ?? []),
    ...(failure === null ? [] : [`Its last try failed: ${failure}`]),
  ];
  return lines.join('\n  ');
}

function show(view: ConnectorView, options: CommandOptions): void {
  if (options.json) answerJson(view);
  else answer(describe(view));
}

const HANDLERS = {
  async list(desk, { project }, options) {
    const views = await desk.list(project);
    if (options.json) return answerJson(views);
    if (views.length === 0) tell('It has no connector. `legwork connector save` makes one.');
    for (const view of views) answer(describe(view));
  },
  async preview(desk, { project }, options) {
    const preview = await desk.preview(project, await definitionFrom(options));
    if (options.json) return answerJson(preview);
    if (preview.items.length === 0) tell('No page gave an entity.');
    preview.problems.forEach((problem) => tell(problem));
    for (const { url, fields } of preview.items) {
      const lines = Object.entries(fields).map(([name, value]) => {
        const json = JSON.stringify(value);
        return `${name}: ${json.slice(0, CHARACTERS_SHOWN)}${json.length > CHARACTERS_SHOWN ? '…' : ''}`;
      });
      answer([url, ...lines].join('\n  '));
    }
  },
  async save(desk, named, options) {
    show(await desk.save(named, await definitionFrom(options)), options);
  },
  async run(desk, named, options) {
    const view = await desk.run(named);
    if (view.failure === null) {
      const dir = options.out ?? path.join(DEFAULT_OUT_PARENT, view.name);
      await prepareOutput(dir);
      for (const file of Object.keys(ENTITY_FILES))
        await desk.download(named, file, path.join(dir, file));
      tell(`Entities: ${path.resolve(dir)}`);
    }
    show(view, options);
    return view.failure === null ? EXIT.done : EXIT.failed;
  },
  async remove(desk, named, options) {
    await desk.remove(named);
    if (options.json) answerJson({ removed: named.connector });
    else answer(`Connector ${named.connector} is deleted.`);
  },
} satisfies Record<string, Handler>;

export type ConnectorCommand = keyof typeof HANDLERS;

/** Returns the exit code. */
export async function runConnectorCommand(
  name: ConnectorCommand,
  desk: ConnectorDesk,
  options: CommandOptions,
  [project = '', connector = '']: string[],
): Promise<number> {
  const code = await HANDLERS[name](desk, { project, connector }, options);
  return typeof code === 'number' ? code : EXIT.done;
}
