import { forgetQuietHosts } from '../crawl/host-share/record.js';
import type { Platform } from '../platform/ports.js';
import { nudgeOwedConnectors } from './connectors/owed.js';
import { finishDeletions } from './projects/deletion.js';
import { forgetOldClaims } from './idempotency.js';
import { forgetOldLists } from './uploaded-lists.js';

/** What comes with each sweep. A chore that fails does not keep the others from their turn. */
export async function keepHouse(platform: Platform, budgetMs: number): Promise<Error[]> {
  const until = platform.clock.now() + budgetMs;
  const errors: Error[] = [];
  for (const chore of [
    forgetOldClaims,
    forgetOldLists,
    nudgeOwedConnectors,
    finishDeletions,
    forgetQuietHosts,
  ]) {
    await chore(platform, until).catch((error: unknown) => errors.push(error as Error));
  }
  return errors;
}
