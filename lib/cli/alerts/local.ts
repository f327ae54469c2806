import type { LocalPlatform } from '../../platform/local/platform.js';
import { SECOND } from '../../platform/time.js';
import { notifyAbout, notifyOwed, StillOwed } from '../../service/alerts/notify.js';
import { addWebhook, changeAlerts, readAlerts } from '../../service/calls/alerts.js';
import {
  removeWebhook,
  sendTestAlert,
  sentAbout,
  type SentLog,
} from '../../service/calls/alerts.js';
import { runAlertCommand, type AlertCommand, type AlertSource } from './commands.js';
import { sentLineOf } from './view.js';
import { runIdNamed } from '../diff/operand.js';
import { localCallOn } from '../local-call.js';
import { mailRouteOf, withMailer } from '../local-mail.js';
import { withPlatform, type CommandOptions } from '../session.js';
import { tell } from '../terminal.js';

const CATCHING_UP_MS = 10 * SECOND;

async function tellRoute(platform: LocalPlatform, { items }: SentLog): Promise<void> {
  if (!items.some(({ channel, state }) => channel === 'mail' && state === 'sent')) return;
  tell(`Mail goes ${await mailRouteOf(platform)}.`);
}

function alertsOn(platform: LocalPlatform): AlertSource {
  const call = localCallOn(withMailer(platform));
  return {
    read: (project) => readAlerts(call, project),
    change: (project, changes) => changeAlerts(call, project, changes),
    addWebhook: (project, webhook) => addWebhook(call, project, webhook),
    removeWebhook: (project, name) => removeWebhook(call, project, name),
    sent: async (named) => sentAbout(call, await runIdNamed(platform, named)),
    async test(project) {
      const log = await sendTestAlert(call, project);
      await tellRoute(platform, log);
      return log;
    },
  };
}

export function runLocally(command: AlertCommand, options: CommandOptions, args: string[]) {
  return withPlatform(options, (platform) =>
    runAlertCommand(alertsOn(platform), command, options, args),
  );
}

function tellFault(error: unknown): void {
  if (!(error instanceof StillOwed)) tell(`Alerts could not be sent: ${(error as Error).message}`);
}

/** For a run that this command drives. Nothing that goes wrong here changes the run's outcome. */
export function noticesOf(platform: LocalPlatform, runId: string, signal: AbortSignal) {
  const call = localCallOn(withMailer(platform));
  const started = notifyAbout(call, runId, { signal, startOnly: true }).catch(tellFault);
  const finish = async (reportFile: string) => {
    await started;
    await notifyAbout(call, runId, { reportFile, signal }).catch(tellFault);
    const log = await sentAbout(call, runId);
    for (const item of log.items) tell(`Alerts: ${sentLineOf(item)}`);
    await tellRoute(platform, log);
    if (log.items.some(({ state }) => state === 'pending')) {
      tell(
        'What is pending is tried again by `legwork serve`, or after the next audit with alerts.',
      );
    }
    for (const error of await notifyOwed(call, { budgetMs: CATCHING_UP_MS, signal }))
      tellFault(error);
  };
  return { finish: (reportFile: string) => finish(reportFile).catch(tellFault) };
}
