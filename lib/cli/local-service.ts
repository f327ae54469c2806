import { renderingWeb } from '../render/rendering-web.js';
import { openLocalPlatform } from '../platform/local/platform.js';
import type { Service } from '../service/accounts/caller.js';
import { Worker } from '../service/worker.js';
import type { CallerLimits } from '../settings/caller-limits.js';
import { analyseInOwnProcess } from './analysis-process.js';
import { withMailer, type MailFlags } from './local-mail.js';
import { tell } from './terminal.js';

export interface LocalService extends Service {
  /** Checkpoints the running audits, which the next service on this data folder takes up. */
  close(): Promise<void>;
}

interface LocalServiceOptions extends Partial<Pick<Service, 'web' | 'publicUrl'>> {
  firesSchedules?: boolean;
  mail?: MailFlags;
  /** This process is the command, so it can start another like it. */
  isCommand?: boolean;
}

/** A data folder, with a worker that drives its served runs. */
export function openLocalService(
  dataDir: string | undefined,
  limits: CallerLimits,
  {
    web = renderingWeb(),
    firesSchedules = false,
    publicUrl,
    mail,
    isCommand,
  }: LocalServiceOptions = {},
): LocalService {
  const platform = withMailer(openLocalPlatform(dataDir), mail);
  const service = { platform, web, limits, publicUrl };
  const onError = (error: Error, runId?: string) =>
    tell(
      `${runId === undefined ? 'Background work' : `Run ${runId}`} failed, and will be tried again: ${error.message}`,
    );
  const analyseElsewhere = isCommand
    ? (runId: string) => analyseInOwnProcess(platform.dataDir, runId)
    : undefined;
  const worker = new Worker(service, { onError, firesSchedules, analyseElsewhere });
  platform.queue.deliverTo(worker.receive);
  worker.start();
  return { ...service, close: () => worker.stop().finally(() => platform.close()) };
}
