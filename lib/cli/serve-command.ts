import { once } from 'node:events';
import { createApp } from '../api/app.js';
import { ResourceServer } from '../oauth/resource-server.js';
import type { Service } from '../service/accounts/caller.js';
import { removeOperatorKey, renewOperatorKey } from '../service/accounts/keys.js';
import { localCallerLimits } from '../settings/caller-limits.js';
import { InputError } from '../settings/parse.js';
import { untilInterrupted } from './interrupt.js';
import { mailRouteOf, type MailFlags } from './local-mail.js';
import { openLocalService } from './local-service.js';
import type { OAuthFlags } from './mcp/oauth-flags.js';
import { oauthSettingsFrom } from './mcp/oauth-settings.js';
import { LoopbackServer } from './serve-http.js';
import { commandLine, withPlatform } from './session.js';
import { answer, tell } from './terminal.js';

export interface ServeOptions extends OAuthFlags, MailFlags {
  data?: string;
  port: number;
  maxPages?: number;
  allowPrivate?: boolean;
  rateLimit?: number;
  publicUrl?: string;
  /** Large analyses then get a process of their own. */
  isCommand?: boolean;
  link?: boolean;
}

export interface Serving {
  url: string;
  service: Service;
  /** Checkpoints the running audits. */
  close(): Promise<void>;
}

const logFault = ({ stack, message }: Error, during: string) =>
  tell(`legwork serve: ${during} failed: ${stack ?? message}`);

function publicOriginOf(typed: string): string {
  const url = URL.parse(typed);
  if (url !== null && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) {
    return url.origin;
  }
  throw new InputError('--public-url: must be an origin, such as https://audits.example.com.');
}

export async function startServing(options: ServeOptions, log = logFault): Promise<Serving> {
  const server = await LoopbackServer.listen(options.port);
  try {
    const settings = oauthSettingsFrom(options, server.url);
    const publicUrl = publicOriginOf(options.publicUrl ?? server.url);
    const oauthOrigins = settings === null ? [] : [new URL(settings.resource).origin];
    const app = createApp({
      log,
      local: { publicOrigins: [...(options.publicUrl ? [publicUrl] : []), ...oauthOrigins] },
      oauth: settings === null ? undefined : new ResourceServer(settings),
      requestsAMinute: options.rateLimit,
    });
    const service = openLocalService(options.data, localCallerLimits('serve', options), {
      firesSchedules: true,
      publicUrl,
      mail: options,
      isCommand: options.isCommand,
    });
    server.serve(app, service);
    return { url: server.url, service, close: () => server.close().then(() => service.close()) };
  } catch (error) {
    await server.close();
    throw error;
  }
}

/** Each start ends the link of the one before, so a key in an old log opens nothing. */
async function renewWayIn({ platform, publicUrl = '' }: Service, { link, data }: ServeOptions) {
  if (link !== false) {
    const token = await renewOperatorKey(platform);
    return `Open the web app, signed in until the next start: ${publicUrl}/#key=${token}`;
  }
  await removeOperatorKey(platform);
  return `The web app is at ${publicUrl}/ and takes a key: ${commandLine('keys create', { data })}`;
}

export function serve(options: ServeOptions): Promise<void> {
  return untilInterrupted(async (signal) => {
    const { data } = options;
    const mailRoute = await withPlatform({ data }, (platform) => mailRouteOf(platform, options));
    const serving = await startServing({ ...options, isCommand: true });
    try {
      const wayIn = await renewWayIn(serving.service, options);
      answer(`Legwork is serving on ${serving.url}`);
      tell(wayIn);
      tell('The API is under /v1, its reference at /v1/reference, and MCP at /mcp.');
      tell(`Alerts are mailed ${mailRoute}.`);
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      await serving.close();
    }
  });
}
