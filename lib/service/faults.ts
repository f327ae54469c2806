import { RunStore } from '../crawl/run/store.js';
import type { Platform } from '../platform/ports.js';
import { diagnose, StoreFault } from '../platform/store-fault.js';
import { isResultDamage } from './run-result.js';

/** Why the disk or the store has stopped a step, in words for callers; null for any other error. */
export function storeFaultIn(error: unknown): Pick<StoreFault, 'kind' | 'reason'> | null {
  const fault = error instanceof StoreFault ? error : diagnose(error);
  return fault?.kind === 'damaged' ? null : fault;
}

/** What a caller may be told of a fault, as it names no file and no other account; null for nothing. */
export function causeForCallers(error: unknown): string | null {
  if (isResultDamage(error))
    return "The audit's result file is damaged. Analysing the audit again makes a new one.";
  const reason = storeFaultIn(error)?.reason;
  return reason === undefined ? null : `The server cannot use its data folder: ${reason}.`;
}

/**
 * After a step of this process has thrown. Where the store was the cause, the run is free again at
 * once, and the attempt does not count: no run dies, and no page is blamed, for a full disk.
 * Says whether the record could be reached.
 */
export async function withdrawAfter(
  platform: Platform,
  runId: string,
  error: unknown,
): Promise<boolean> {
  const { self: process } = platform.processes;
  const reason = storeFaultIn(error)?.reason;
  if (reason === undefined || process === null) return true;
  return new RunStore(platform, runId).apply({ type: 'withdraw', process, reason }).then(
    () => true,
    () => false,
  );
}
