import { copyFile } from 'node:fs/promises';
import { SECOND } from '../../platform/time.js';
import type { Call } from '../../service/accounts/caller.js';
import { listConnectors, readConnector, removeConnector } from '../../service/calls/connectors.js';
import { requestConnectorRun, saveConnector } from '../../service/calls/connectors.js';
import { downloadEntities, previewEntities } from '../../service/calls/entities.js';
import { runOwedConnectors } from '../../service/connectors/run.js';
import { runConnectorCommand } from './commands.js';
import type { ConnectorCommand, ConnectorDesk } from './commands.js';
import { withLocalCall } from '../local-call.js';
import type { CommandOptions } from '../session.js';

function deskOf(call: Call): ConnectorDesk {
  return {
    list: (project) => listConnectors(call, project),
    preview: (project, input) => previewEntities(call, project, input),
    save: (named, input) => saveConnector(call, named, input),
    remove: (named) => removeConnector(call, named),
    async run(named) {
      const runId = await requestConnectorRun(call, named);
      // A server on this data folder may be at it already.
      for (;;) {
        await runOwedConnectors(call.platform, runId);
        const view = await readConnector(call, named, SECOND);
        if (!view.isRunning) return view;
      }
    },
    async download(named, file, to) {
      const stored = await downloadEntities(call, named, file);
      if ('path' in stored) await copyFile(stored.path, to);
    },
  };
}

export function runLocally(name: ConnectorCommand, options: CommandOptions, args: string[]) {
  return withLocalCall(options, (call) => runConnectorCommand(name, deskOf(call), options, args));
}
