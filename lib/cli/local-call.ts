import { undiciWeb } from '../fetch/undici-web.js';
import type { Platform } from '../platform/ports.js';
import { LOCAL_CALLER, type Call } from '../service/accounts/caller.js';
import { localCallerLimits } from '../settings/caller-limits.js';
import { withPlatform, type CommandOptions } from './session.js';

/** No ceiling binds the operator. Those that count for a schedule are its server's. */
const WIDEST = { maxPages: 999_999_999, allowPrivate: true };

export function localCallOn(platform: Platform): Call {
  const limits = localCallerLimits('serve', WIDEST);
  return { platform, web: undiciWeb(), limits, caller: LOCAL_CALLER };
}

/** Lets a command use what the API's callers use, on the data folder. */
export function withLocalCall<Result>(
  options: CommandOptions,
  work: (call: Call) => Promise<Result>,
) {
  return withPlatform(options, (platform) => work(localCallOn(platform)));
}
