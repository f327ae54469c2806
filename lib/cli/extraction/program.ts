import type { Command } from 'commander';
import { CONFIG_HELP, JSON_HELP, optionsOf, wholeFrom, withSettingOptions } from '../options.js';
import type { ExitWith } from '../options.js';

export function addExtractionCommands(program: Command, exitWith: ExitWith): void {
  const extract = program
    .command('extract')
    .description('try extractions and content matches on one page, or read one PDF')
    .argument('<url>', 'the page; https unless a scheme is given')
    .option('--config <file>', CONFIG_HELP)
    .option('--project <name>', "use this project's settings")
    .option('--json', JSON_HELP);
  // prettier-ignore
  withSettingOptions(extract, ['extractions', 'matches', 'obeyRobots', 'userAgent', 'proxy', 'resolve', 'caFile', 'pageTimeoutSeconds', 'maxPageBytes', 'render', 'acceptRenderTerms', 'renderWaitFor', 'renderViewport', 'browserPath']);
  extract.action(async (url: string) => {
    exitWith(await (await import('./extract-command.js')).extract(url, optionsOf(extract)));
  });

  const search = program
    .command('search')
    .description("find a run's pages by words in their title, description, H1 and H2")
    .argument('<run>', "its id, or 'last'")
    .argument('<words...>', 'in any form and order')
    .option('--all', 'only pages that have every word')
    .option('--limit <n>', 'how many pages to show', wholeFrom(1), 20)
    .option('--json', JSON_HELP);
  search.action(async (run: string, words: string[]) => {
    await (await import('./search-command.js')).search(run, words, optionsOf(search));
  });
}
