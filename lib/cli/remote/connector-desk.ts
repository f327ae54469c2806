import type { ConnectorName, ConnectorView } from '../../service/calls/connectors.js';
import { runConnectorCommand } from '../connectors/commands.js';
import type { ConnectorCommand, ConnectorDesk } from '../connectors/commands.js';
import type { CommandOptions } from '../session.js';
import type { Deployment } from './deployment.js';

const projectPath = (project: string) => `/projects/${encodeURIComponent(project)}`;
const pathOf = ({ project, connector }: ConnectorName) =>
  `${projectPath(project)}/connectors/${encodeURIComponent(connector)}`;

function deskOf(deployment: Deployment): ConnectorDesk {
  return {
    list: async (project) =>
      (await deployment.ask<{ items: ConnectorView[] }>(`${projectPath(project)}/connectors`))
        .items,
    preview: (project, body) =>
      deployment.ask(`${projectPath(project)}/connector-preview`, { method: 'POST', body }),
    save: (named, body) => deployment.ask(pathOf(named), { method: 'PUT', body }),
    remove: (named) => deployment.ask(pathOf(named), { method: 'DELETE' }),
    async run(named) {
      await deployment.ask(`${pathOf(named)}/run`, { method: 'POST' });
      for (;;) {
        const view = await deployment.ask<ConnectorView>(pathOf(named), { query: { wait: 20 } });
        if (!view.isRunning) return view;
      }
    },
    download: (named, file, to) => deployment.download(`${pathOf(named)}/files/${file}`, to),
  };
}

export function remotely(name: ConnectorCommand) {
  return (deployment: Deployment, options: CommandOptions, ...args: string[]) =>
    runConnectorCommand(name, deskOf(deployment), options, args);
}
