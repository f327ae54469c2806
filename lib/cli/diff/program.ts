import type { Command } from 'commander';
import type { MigrationOptions } from '../migration-command.js';
import {
  CONFIG_HELP,
  JSON_HELP,
  optionsOf,
  withOutputOptions,
  withSettingOptions,
  type ExitWith,
} from '../options.js';

const RUN_HELP = "a run's id, 'last', 'previous', a result.sqlite, or a folder that --out wrote";

export function addComparisonCommands(program: Command, exitWith: ExitWith): void {
  const diff = program
    .command('diff')
    .description('say what changed between two runs')
    .argument('<before>', RUN_HELP)
    .argument('<after>', 'the same for the later run')
    .option('--json', JSON_HELP);
  diff.action(async (before: string, after: string) => {
    await (await import('./command.js')).diff(before, after, optionsOf(diff));
  });

  const baseline = program
    .command('baseline')
    .description("show or pin the run that a project's runs are compared with")
    .argument('<project>', 'its name')
    .argument('[run]', "the run to pin: its id, 'last' or 'previous'")
    .option('--clear', 'compare each run with the one before again')
    .option('--json', JSON_HELP);
  baseline.action(async (project: string, run: string | undefined) => {
    await (await import('../baseline-command.js')).baseline(project, run, optionsOf(baseline));
  });

  const migration = program
    .command('migration')
    .description('check that old URLs land on their new pages by permanent redirects')
    .argument(
      '[map]',
      "a CSV, TSV, text or xlsx file: old URLs, and beside each its target or 'removed'",
    )
    .option('--from <run>', `take the old URLs from an earlier audit: ${RUN_HELP}`)
    .option('--old-site <url>', "completes the map's old paths")
    .option('--new-site <url>', "the site moved to; completes the map's target paths")
    .option('--config <file>', CONFIG_HELP);
  // prettier-ignore
  withSettingOptions(withOutputOptions(migration), [
    'maxPages', 'obeyRobots', 'external', 'resources', 'speed', 'concurrency', 'userAgent', 'proxy', 'resolve', 'caFile',
  ]);
  migration.action(async (map: string | undefined) => {
    const options = migration.optsWithGlobals<MigrationOptions>();
    exitWith(await (await import('../migration-command.js')).migration(map, options));
  });
}
