import { InvalidArgumentError, Option, type Command } from 'commander';
import { CONFIG_HELP, JSON_HELP, optionsOf, withSettingOptions } from '../options.js';

const ONLY_WHILE_SERVING = "A laptop's schedules fire only while `legwork serve` runs.";

const load = () => import('./commands.js');
const here = async () => (await import('./desk.js')).atLocalDesk;

function countUpTo(most: number) {
  return (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
  };
}

function withScheduleOptions(command: Command): Command {
  command
    .option('--frequency <how-often>', 'once, daily, weekly, every-two-weeks or monthly')
    .option('--start <time|now>', 'the first run, as in 2027-03-01T09:00; later ones keep its time')
    .option(
      '--time-zone <zone>',
      "such as Europe/Berlin (default: the project's, or this machine's)",
    )
    .option('--months <n|unlimited>', 'for how long (default: unlimited)')
    .addOption(new Option('--profile <name>', 'what to run').choices(['audit', 'indexability']))
    .option('--config <file>', CONFIG_HELP);
  // prettier-ignore
  withSettingOptions(command, ['sitemapUrls', 'maxPages', 'maxDepth', 'include', 'exclude', 'external', 'speed', 'crawlWindows', 'maxPagesPerDay']);
  return command.option('--json', JSON_HELP);
}

type Name = 'add' | 'list' | 'edit' | 'cancel' | 'log';

function does(name: Name, command: Command): void {
  command.action(async () => {
    const [commands, atLocalDesk, options] = [await load(), await here(), optionsOf(command)];
    const argument = command.processedArgs[0] as never;
    await atLocalDesk(options, (desk) => commands[name](desk, options, argument));
  });
}

export function addScheduleCommands(program: Command): void {
  const schedule = program
    .command('schedule')
    .description('run audits later or regularly')
    .addHelpText('afterAll', `\n${ONLY_WHILE_SERVING}`);

  const add = schedule
    .command('add')
    .description("schedule a project's audits, from now unless --start says otherwise")
    .argument('[url...]', "where to start (default: the project's)")
    .requiredOption('--project <name>', 'the project; with a URL, a new one is created');
  does('add', withScheduleOptions(add));

  const list = schedule
    .command('list')
    .description('list the schedules')
    .option('--project <name>', "only this project's")
    .option('--json', JSON_HELP);
  does('list', list);

  const edit = schedule
    .command('edit')
    .description("change a schedule's times or settings")
    .argument('<id>', "the schedule's id")
    .option('--take-project-settings', "give its future runs the project's present settings")
    .option('--unset <setting...>', "drop these of the schedule's own settings");
  does('edit', withScheduleOptions(edit));

  const cancel = schedule
    .command('cancel')
    .description('cancel a whole schedule, or only some upcoming runs')
    .argument('<id...>', "a schedule's id, or those of upcoming runs from `legwork log`")
    .option('--json', JSON_HELP);
  does('cancel', cancel);

  const log = program
    .command('log')
    .description('list upcoming, running and past runs')
    .option('--project <name>', "only this project's")
    .option('--upcoming <n>', 'how many upcoming runs', countUpTo(400), 10)
    .option('--limit <n>', 'how many running and past ones', countUpTo(100_000), 20)
    .option('--json', JSON_HELP);
  does('log', log);
}
