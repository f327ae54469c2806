import type { Command } from 'commander';
import { addAlertCommands, withMailOptions } from './alerts/program.js';
import { withOAuthOptions } from './mcp/oauth-flags.js';
import { addMcpCommand } from './mcp/program.js';
import { JSON_HELP, optionsOf, wholeFrom, type ExitWith } from './options.js';
import { addServerOption } from './remote/dispatch.js';
import type { ServeOptions } from './serve-command.js';

const DEFAULT_PORT = 8750;

function addServeCommand(program: Command): void {
  const serve = program
    .command('serve')
    .description('serve the web app, the HTTP API and MCP on 127.0.0.1, and run their audits')
    .option('--port <n>', 'the port, or 0 for a free one', wholeFrom(0, 65_535), DEFAULT_PORT)
    .option('--max-pages <n>', 'the most pages that an audit may have (default: 500)', wholeFrom(1))
    .option('--allow-private', 'allow http, ports, and private or loopback hosts')
    .option('--rate-limit <n>', 'requests a minute for each key (default: 1200)', wholeFrom(1))
    .option('--no-link', "print no sign-in link, and keep no operator's key")
    .option('--public-url <url>', 'where a proxy in front is reached, for the links in alerts');
  withOAuthOptions(withMailOptions(serve)).action(async () => {
    await (await import('./serve-command.js')).serve(serve.optsWithGlobals<ServeOptions>());
  });
}

/** What a server starts for a large analysis. */
function addAnalysisCommand(program: Command): void {
  const analyse = program.command('analyse-served <run>', { hidden: true });
  analyse.action(async (runId: string) => {
    await (await import('./analysis-process.js')).analyseServed(runId, optionsOf(analyse));
  });
}

function addKeyCommands(program: Command): void {
  const load = () => import('./keys-command.js');
  const keys = program.command('keys').description('create, list and revoke API keys');

  const create = keys
    .command('create')
    .description('print a new API key')
    .option('--name <name>', "its holder's name")
    .option('--email <address>', "its holder's mail address")
    .option('--account <name>', "its account (default: default, which is the command line's)")
    .option('--read-only', 'it can start and change nothing')
    .option('--project <name>', 'it sees only this project')
    .option('--json', JSON_HELP);
  create.action(async () => (await load()).create(optionsOf(create)));

  const list = keys
    .command('list')
    .description('list the keys')
    .option('--account <name>', "only this account's")
    .option('--json', JSON_HELP);
  list.action(async () => (await load()).list(optionsOf(list)));

  const revoke = keys
    .command('revoke')
    .description('revoke a key')
    .argument('<id>', 'its id, or the key itself')
    .option('--json', JSON_HELP);
  revoke.action(async (id: string) => (await load()).revoke(id, optionsOf(revoke)));
}

function addCreditCommands(program: Command): void {
  const load = () => import('./credits-command.js');

  const credits = program
    .command('credits')
    .description("show or set an account's credits, which API and MCP audits use")
    .option('--account <name>', 'the account (default: default)')
    .option('--json', JSON_HELP)
    .helpCommand(false);
  credits.action(async () => (await load()).show(optionsOf(credits)));

  const set = credits
    .command('set')
    .description('set the balance')
    .argument('<n|unlimited>', 'how many audits the account may still make');
  set.action(async (balance: string) => (await load()).set(balance, optionsOf(set)));
}

/** The commands of a server and its operator, and the option that makes others its clients. */
export function addServerCommands(program: Command, exitWith: ExitWith): void {
  addServeCommand(program);
  addAnalysisCommand(program);
  addMcpCommand(program, exitWith);
  addAlertCommands(program, exitWith);
  addKeyCommands(program);
  addCreditCommands(program);
  addServerOption(program, exitWith);
}
