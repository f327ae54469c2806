import { runAlertCommand, type AlertCommand, type AlertSource } from '../alerts/commands.js';
import type { CommandOptions } from '../session.js';
import type { Deployment } from './deployment.js';
import { auditPath, runIdNamed } from './remote-runs.js';

function alertsAt(deployment: Deployment): AlertSource {
  const pathOf = (project: string) => `/projects/${encodeURIComponent(project)}/alerts`;
  return {
    read: (project) => deployment.ask(pathOf(project)),
    change: (project, body) => deployment.ask(pathOf(project), { method: 'PATCH', body }),
    addWebhook: (project, body) =>
      deployment.ask(`${pathOf(project)}/webhooks`, { method: 'POST', body }),
    removeWebhook: (project, name) =>
      deployment.ask(`${pathOf(project)}/webhooks/${encodeURIComponent(name)}`, {
        method: 'DELETE',
      }),
    test: (project) => deployment.ask(`${pathOf(project)}/test`, { method: 'POST' }),
    sent: async (named) =>
      deployment.ask(auditPath(await runIdNamed(deployment, named), '/alerts')),
  };
}

export function remotely(command: AlertCommand) {
  return (deployment: Deployment, options: CommandOptions, ...args: string[]) =>
    runAlertCommand(alertsAt(deployment), command, options, args);
}
