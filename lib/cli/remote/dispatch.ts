import type { Command } from 'commander';
import type { AlertCommand } from '../alerts/commands.js';
import type { ConnectorCommand } from '../connectors/commands.js';
import { optionsOf, type ExitWith } from '../options.js';
import type { CommandOptions } from '../session.js';
import type { Deployment } from './deployment.js';

/** Gets the command's arguments, and may return an exit code. */
type RemoteCommand = (
  deployment: Deployment,
  options: CommandOptions,
  ...args: never[]
) => Promise<unknown>;

const runs = () => import('./run-commands.js');
const questions = () => import('./question-commands.js');
const extraction = () => import('./extraction-commands.js');
const account = () => import('./account-commands.js');
const alerts = (name: AlertCommand) => async () =>
  (await import('./alert-commands.js')).remotely(name);

const connector = (name: ConnectorCommand) => async () =>
  (await import('./connector-desk.js')).remotely(name);

const atDesk = (name: 'add' | 'list' | 'edit' | 'cancel' | 'log') => async () => {
  const commands = await import('../schedules/commands.js');
  const { deskOf } = await import('./schedule-desk.js');
  return (deployment: Deployment, options: CommandOptions, argument: never) =>
    commands[name](deskOf(deployment), options, argument);
};

const REMOTE_COMMANDS: Record<string, () => Promise<RemoteCommand>> = {
  audit: async () => (await runs()).audit,
  migration: async () => (await runs()).migration,
  indexability: async () => (await import('../indexability-command.js')).remoteIndexability,
  pause: async () => (await runs()).pause,
  resume: async () => (await runs()).resume,
  extend: async () => (await runs()).extend,
  analyse: async () => (await runs()).analyse,
  baseline: async () => (await questions()).baseline,
  restore: async () => (await runs()).restore,
  explain: async () => (await questions()).explain,
  'test-url': async () => (await questions()).testUrl,
  extract: async () => (await extraction()).extract,
  search: async () => (await extraction()).search,
  diff: async () => (await questions()).diff,
  projects: async () => (await questions()).projects,
  'schedule add': atDesk('add'),
  'schedule list': atDesk('list'),
  'schedule edit': atDesk('edit'),
  'schedule cancel': atDesk('cancel'),
  log: atDesk('log'),
  'alerts show': alerts('show'),
  'alerts on': alerts('on'),
  'alerts off': alerts('off'),
  'alerts set': alerts('set'),
  'alerts add-webhook': alerts('add-webhook'),
  'alerts remove-webhook': alerts('remove-webhook'),
  'alerts test': alerts('test'),
  'alerts sent': alerts('sent'),
  'connector preview': connector('preview'),
  'connector save': connector('save'),
  'connector run': connector('run'),
  'connector list': connector('list'),
  'connector remove': connector('remove'),
  'keys create': async () => (await account()).createKey,
  'keys list': async () => (await account()).listKeys,
  'keys revoke': async () => (await account()).revokeKey,
  credits: async () => (await account()).credits,
};

function nameOf(command: Command): string {
  const { parent } = command;
  return parent?.parent ? `${nameOf(parent)} ${command.name()}` : command.name();
}

/** With `--server`, a command's remote twin takes the place of its action. One without a twin is refused. */
export function addServerOption(program: Command, exitWith: ExitWith): void {
  program
    .option('--server <url>', 'drive this deployment, in place of working here')
    .option('--key <key>', "the deployment's API key (default: $LEGWORK_API_KEY)");
  program.hook('preAction', (_program, command: Command) => {
    const options = optionsOf(command);
    const { server, key } = options;
    if (server === undefined) {
      if (key === undefined) return;
      command.error('legwork: --key is for a deployment: give --server too.');
    }
    const name = nameOf(command);
    const load = REMOTE_COMMANDS[name];
    if (load === undefined) {
      command.error(`legwork: ${name} works only on this machine, so it does not take --server.`);
    }
    command.action(async () => {
      const { Deployment } = await import('./deployment.js');
      const deployment = new Deployment(server, key ?? process.env.LEGWORK_API_KEY);
      const code = await (await load())(deployment, options, ...(command.processedArgs as never[]));
      if (typeof code === 'number') exitWith(code);
    });
  });
}
