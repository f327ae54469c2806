import { createRequire } from 'node:module';
import { Command } from 'commander';
import { withoutCredentials } from '../settings/credentials.js';
import { addConnectorCommands } from './connectors/program.js';
import { addComparisonCommands } from './diff/program.js';
import { addExtractionCommands } from './extraction/program.js';
import {
  CONFIG_HELP,
  JSON_HELP,
  optionsOf,
  withOutputOptions,
  withSettingOptions,
  type ExitWith,
} from './options.js';
import { addScheduleCommands } from './schedules/program.js';
import { addServerCommands } from './server-program.js';

const { version } = createRequire(import.meta.url)('legwork/package.json') as { version: string };

function addRunCommands(program: Command, exitWith: ExitWith): void {
  const load = () => import('./run-commands.js');

  const audit = program
    .command('audit')
    .description('crawl a site and write a report')
    .argument('[url...]', 'where to start; https unless a scheme is given')
    .option('--config <file>', CONFIG_HELP)
    .option('--project <name>', "use this project's settings; its first run saves them")
    .option('--save', "keep this run's settings for the project's later runs")
    .option(
      '--baseline <run|file>',
      "compare with this run, 'last', a result.sqlite or an --out folder (default: the project's baseline)",
    );
  withSettingOptions(withOutputOptions(audit)).action(async (urls: string[]) => {
    exitWith(await (await load()).audit(urls, optionsOf(audit)));
  });

  const indexability = program
    .command('indexability')
    .description('find sitemap entries that search engines cannot index, and what changed')
    .argument('[url]', "the site's https root (default: startUrl in --config)")
    .option('--config <file>', 'read maxPages and the other inputs from this JSON or YAML file')
    .option('--project <name>', 'file the run under this project, whose settings are not used')
    .option('--allow-private', 'allow http, a port, an IP address or a private host')
    .option('--out <dir>', 'where to write the records (default: legwork-report/RUN)')
    .option('--json', 'print only the SUMMARY record on stdout');
  indexability.action(async (url: string | undefined) => {
    const command = await import('./indexability-command.js');
    exitWith(await command.indexability(url, optionsOf(indexability)));
  });

  const pause = program
    .command('pause')
    .description('pause a run that another terminal is working on')
    .argument('[run]', 'its id (default: the newest running one)')
    .option('--json', JSON_HELP);
  pause.action(async (runId: string | undefined) => {
    await (await import('./pause-command.js')).pause(runId, optionsOf(pause));
  });

  const resume = program
    .command('resume')
    .description('go on with a run that was paused or interrupted')
    .argument('[run]', 'its id (default: the newest unfinished run)');
  withSettingOptions(resume, ['exclude']).option('--speed <n|max>', 'go on at this speed');
  withOutputOptions(resume).action(async (runId: string | undefined) => {
    exitWith(await (await load()).resume(runId, optionsOf(resume)));
  });

  const extend = program
    .command('extend')
    .description('take a partial run further, without fetching again what it has')
    .argument('[run]', 'its id (default: the newest partial run)')
    .option('--max-pages <n>', 'the new limit, counting the pages it has (default: no limit)')
    .option('--max-legs <n>', 'the new limit on legs (default: no limit)')
    .option('--speed <n|max>', 'go on at this speed');
  withOutputOptions(extend).action(async (runId: string | undefined) => {
    exitWith(await (await load()).extend(runId, optionsOf(extend)));
  });

  const analyse = program
    .command('analyse')
    .description("judge a run's stored facts again, without a request")
    .argument('<run>', "its id, or 'last'")
    .option('--config <file>', "thresholds, severities and muting (default: its project's)");
  withOutputOptions(analyse).action(async (runId: string) => {
    exitWith(await (await load()).analyse(runId, optionsOf(analyse)));
  });

  const restore = program
    .command('restore')
    .description("bring an archived run's detail back")
    .argument('<run>', 'its id')
    .option('--json', JSON_HELP);
  restore.action(async (runId: string) => {
    await (await import('./restore-command.js')).restore(runId, optionsOf(restore));
  });

  const demo = program.command('demo').description('audit a small flawed shop, served on loopback');
  withOutputOptions(demo).action(async () => {
    exitWith(await (await load()).demo(optionsOf(demo)));
  });
}

function addUrlCommands(program: Command): void {
  const explain = program
    .command('explain')
    .description('say how a run reached a URL, or what kept it out')
    .argument('<run>', "its id, or 'last'")
    .argument('<url>', 'a URL or a path')
    .option('--json', JSON_HELP);
  explain.action(async (run: string, url: string) => {
    await (await import('./explain-command.js')).explain(run, url, optionsOf(explain));
  });

  const testUrl = program
    .command('test-url')
    .description('show what the settings do with URLs, without a request')
    .argument('<url...>', 'URLs, or paths on the start origin')
    .option('--config <file>', CONFIG_HELP)
    .option('--project <name>', "use this project's settings")
    .option('--json', JSON_HELP);
  // prettier-ignore
  withSettingOptions(testUrl, ['include', 'exclude', 'removeParams', 'obeyRobots', 'robotsTxtFile', 'external']);
  testUrl.action(async (urls: string[]) => {
    await (await import('./test-url-command.js')).testUrl(urls, optionsOf(testUrl));
  });

  program
    .command('robots')
    .description('test URLs against a robots.txt')
    .argument('<file|url>', 'the robots.txt')
    .argument('<url...>', 'URLs or paths to test')
    .option('--agent <name>', 'the crawler to ask for', 'Legwork')
    .action(async (source: string, urls: string[], { agent }: { agent: string }) => {
      await (await import('./robots-command.js')).robots(source, agent, urls);
    });
}

function addSettingsCommands(program: Command): void {
  const load = () => import('./settings-commands.js');

  const projects = program
    .command('projects')
    .description("list the projects, or one's settings and runs")
    .argument('[name]', 'the project to show')
    .option('--json', JSON_HELP);
  projects.action(async (name: string | undefined) => {
    await (await load()).projects(name, optionsOf(projects));
  });

  const installation = program
    .command('installation')
    .description('show or replace the settings that every run gets')
    .option('--config <file>', 'replace them with those in this JSON or YAML file')
    .option('--json', JSON_HELP);
  installation.action(async () => {
    await (await load()).installation(optionsOf(installation));
  });
}

/** Each command loads its code only when it runs, which keeps `--help` quick. */
export function buildProgram(exitWith: ExitWith): Command {
  const program = new Command('legwork')
    .description('Finds what keeps a website out of search engines.')
    .version(version)
    .option('--data <dir>', 'where runs are kept (default: $LEGWORK_DATA, or ~/.legwork)')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(withoutCredentials(text)) })
    .exitOverride();
  addRunCommands(program, exitWith);
  addComparisonCommands(program, exitWith);
  addUrlCommands(program);
  addExtractionCommands(program, exitWith);
  addSettingsCommands(program);
  addScheduleCommands(program);
  addConnectorCommands(program, exitWith);
  addServerCommands(program, exitWith);
  return program;
}
