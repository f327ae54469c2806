import type { Command } from 'commander';
import type { ConnectorCommand } from './commands.js';
import { JSON_HELP, optionsOf, type ExitWith } from '../options.js';

const DEFINITION_HELP =
  'its definition, as JSON or YAML (default: URL, title and text of each page)';

export function addConnectorCommands(program: Command, exitWith: ExitWith): void {
  const connector = program
    .command('connector')
    .description("turn a content project's latest crawl into entities");
  const add = (name: ConnectorCommand, usage: string, description: string) => {
    const command = connector.command(`${name} ${usage}`).description(description);
    return command.option('--json', JSON_HELP).action(async () => {
      const { runLocally } = await import('./desk.js');
      exitWith(await runLocally(name, optionsOf(command), command.args));
    });
  };
  add('preview', '<project>', 'show a few of the entities that a definition would give').option(
    '--config <file>',
    DEFINITION_HELP,
  );
  add('save', '<project> <name>', 'create a connector, or replace its definition').option(
    '--config <file>',
    DEFINITION_HELP,
  );
  add('run', '<project> <name>', 'run it, and write entities.jsonl and entities.csv').option(
    '--out <dir>',
    'where to write them (default: legwork-report/NAME)',
  );
  add('list', '<project>', "list a project's connectors");
  add('remove', '<project> <name>', 'delete a connector with its entities');
}
