import { InvalidArgumentError, type Command } from 'commander';
import type { AlertCommand } from './commands.js';
import { JSON_HELP, optionsOf } from '../options.js';
import type { ExitWith } from '../options.js';

/** `none` stands for the empty list. */
function listed(text: string, earlier: string[] = []): string[] {
  const items = text === 'none' ? [] : text.split(',').map((item) => item.trim());
  return [...earlier, ...items.filter((item) => item !== '')];
}

function percentOrNone(text: string): number | 'none' {
  if (text === 'none') return text;
  if (/^\d+(?:\.\d+)?%?$/.test(text)) return parseFloat(text);
  throw new InvalidArgumentError('It must be a percentage, or none.');
}

function withAlertOptions(command: Command): Command {
  const both = (name: string, what: string) =>
    command.option(`--${name}`, what).option(`--no-${name}`, 'do not');
  command
    .option('--to <addresses>', 'the whole alert list, with commas between, or none', listed)
    .option('--owner <address>', 'stands for whoever starts a run and has no address, or none')
    .option('--findings <list>', 'severities and codes, or none (default: error,warning)', listed)
    .option('--track <names>', 'extracted values whose changes are told, or none', listed)
    .option(
      '--drop <percent>',
      'a sharp drop in indexable pages, or none (default: 10)',
      percentOrNone,
    );
  both('started', 'mail the owner when a run starts');
  both('completed', 'mail the owner when a run ends well');
  both('robots-txt', 'tell of a changed robots.txt (default)');
  both('pinned', 'tell of a pinned URL that goes bad (default)');
  return both('share-report', 'let the link in a mail open the report without a key (default)');
}

export function withMailOptions(command: Command): Command {
  return command
    .option('--smtp <url>', 'mail through smtp://user@host:587, with $LEGWORK_SMTP_PASSWORD')
    .option('--mail-from <address>', "the sender's address")
    .option('--mail-dir <dir>', 'write mail as .eml files here (default: mail in the data folder)');
}

export function addAlertCommands(program: Command, exitWith: ExitWith): void {
  const alerts = program
    .command('alerts')
    .description("mail people or call webhooks when a project's site gets worse");
  const add = (name: AlertCommand, usage: string, description: string) => {
    const command = alerts.command(`${name} ${usage}`).description(description);
    return command.option('--json', JSON_HELP).action(async () => {
      const { runLocally } = await import('./local.js');
      exitWith(await runLocally(name, optionsOf(command), command.args));
    });
  };
  add('show', '<project>', "show a project's alert settings");
  withAlertOptions(add('on', '<project>', 'switch alerts on'));
  add('off', '<project>', 'switch them off, and keep the settings');
  withAlertOptions(add('set', '<project>', 'change the settings, and leave the switch as it is'));
  add('add-webhook', '<project> <name> <url>', 'add or replace a webhook, and print its secret')
    .option('--events <list>', 'of alert, error, started and completed (default: alert)', listed)
    .option('--secret <secret>', 'sign with this one, in place of a new one');
  add('remove-webhook', '<project> <name>', 'remove a webhook');
  add('test', '<project>', 'send a test alert to the list, the owner and the webhooks');
  add('sent', '<run>', 'what was sent or refused about a run, and why');
}
