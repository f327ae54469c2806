import type { SentLog, ShownAlerts, ShownWebhook } from '../../service/calls/alerts.js';
import { AlertChanges, type NewWebhook } from '../../settings/alerts.js';
import { parseInput } from '../../settings/parse.js';
import { showAlerts, showSent } from './view.js';
import { EXIT } from '../exit-codes.js';
import type { CommandOptions } from '../session.js';
import { answer, answerJson, tell } from '../terminal.js';

/** Where alerts are kept: the data folder, or a deployment. */
export interface AlertSource {
  read(project: string): Promise<ShownAlerts>;
  change(project: string, changes: AlertChanges): Promise<ShownAlerts>;
  addWebhook(project: string, webhook: NewWebhook): Promise<ShownWebhook>;
  removeWebhook(project: string, name: string): Promise<ShownAlerts>;
  test(project: string): Promise<SentLog>;
  sent(run: string): Promise<SentLog>;
}

export type AlertCommand =
  'show' | 'on' | 'off' | 'set' | 'add-webhook' | 'remove-webhook' | 'test' | 'sent';

/** The option behind each setting. */
const OPTIONS: Record<string, string> = {
  recipients: 'to',
  ownerEmail: 'owner',
  started: 'started',
  completed: 'completed',
  findings: 'findings',
  extracted: 'track',
  robotsTxt: 'robotsTxt',
  pinnedUrls: 'pinned',
  indexableDropPercent: 'drop',
  shareReport: 'shareReport',
};

function changesIn(options: CommandOptions): AlertChanges {
  const given = Object.entries(OPTIONS)
    .filter(([, option]) => options[option] !== undefined)
    .map(([setting, option]) => [setting, options[option] === 'none' ? null : options[option]]);
  return parseInput(
    AlertChanges,
    Object.fromEntries(given),
    (name) => `--${OPTIONS[name] ?? name}`,
  );
}

async function addWebhook(source: AlertSource, options: CommandOptions, args: string[]) {
  const [project = '', name = '', url = ''] = args;
  const { events, secret } = options as Partial<NewWebhook>;
  const added = await source.addWebhook(project, { name, url, events, secret });
  if (options.json) return answerJson(added);
  const told = `Webhook ${name} is called for: ${added.events.join(', ')}.`;
  if (secret !== undefined) return tell(told);
  tell(`${told} Its requests are signed with this secret, which is not shown again:`);
  answer(added.secret);
}

/** Returns the exit code. */
export async function runAlertCommand(
  source: AlertSource,
  command: AlertCommand,
  options: CommandOptions,
  args: string[],
): Promise<number> {
  const [named = '', name = ''] = args;
  if (command === 'test' || command === 'sent') {
    const log = await source[command](named);
    showSent(log, options);
    const isFaulty = log.items.some(({ state }) => state === 'refused' || state === 'failed');
    return command === 'test' && isFaulty ? EXIT.gateNotPassed : EXIT.done;
  }
  if (command === 'add-webhook') {
    await addWebhook(source, options, args);
  } else if (command === 'remove-webhook') {
    showAlerts(named, await source.removeWebhook(named, name), options);
  } else if (command === 'show') {
    showAlerts(named, await source.read(named), options);
  } else {
    const enabled = command === 'set' ? {} : { enabled: command === 'on' };
    showAlerts(named, await source.change(named, { ...changesIn(options), ...enabled }), options);
  }
  return EXIT.done;
}
