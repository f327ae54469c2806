import { serveOverStdio } from '../../mcp/stdio.js';
import { LOCAL_CALLER } from '../../service/accounts/caller.js';
import { localCallerLimits } from '../../settings/caller-limits.js';
import { EXIT } from '../exit-codes.js';
import { untilInterrupted } from '../interrupt.js';
import { openLocalService } from '../local-service.js';
import { tell } from '../terminal.js';

export interface McpOptions {
  data?: string;
  maxPages?: number;
  allowPrivate?: boolean;
}

export function mcp(options: McpOptions): Promise<number> {
  return untilInterrupted(async (signal) => {
    const service = openLocalService(options.data, localCallerLimits('mcp', options), {
      isCommand: true,
    });
    const onError = (error: Error) => tell(`legwork mcp: ${error.stack ?? error.message}`);
    try {
      await serveOverStdio({ ...service, caller: LOCAL_CALLER }, { signal, onError });
    } finally {
      await service.close();
    }
    return EXIT.done;
  });
}
