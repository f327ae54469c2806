import type { Platform } from '../../platform/ports.js';
import { SECOND } from '../../platform/time.js';
import type { Settings } from '../../settings/settings.js';
import type { RunRecord } from '../run/record.js';
import type { Effort } from '../task.js';

/** Pages a second. */
const FASTEST_ON_ONE_WORKER = 8;
/** So much of the speed counts as keeping up. */
const KEEPING_UP = 0.95;

type Clustered = Pick<RunRecord, 'settings' | 'isServed' | 'region' | 'reuses' | 'indexability'>;

export function asksForCluster({ settings: { speed }, indexability }: Clustered): boolean {
  return indexability === undefined && (speed === 'max' || speed > FASTEST_ON_ONE_WORKER);
}

/** What keeps a run on one worker, whatever its speed. It follows "because". */
export function whyOneWorker({ settings, isServed, region, reuses }: Clustered): string | null {
  if (!isServed) return 'no state machine drives it';
  if (settings.cookies) return 'it keeps cookies';
  if (settings.maxPagesPerDay !== null) return 'it has a cap on pages a day';
  if (region !== undefined) return 'it crawls from another region';
  return reuses?.takes === 'unmodified' ? 'it trusts lastmod' : null;
}

/** Null for a run that may be a cluster crawl, and for one that nobody would expect to be. */
export function oneWorkerReason(run: Clustered, { maxWorkers = 1 }: Platform): string | null {
  return maxWorkers > 1 && asksForCluster(run) ? whyOneWorker(run) : null;
}

/**
 * The requests a second of one worker that no speed setting holds back. A try's time includes its
 * wait for the CPU or for a browser tab, so this holds for every type of crawler.
 */
export function capacityOf({ concurrency }: Settings, { tries, ms }: Effort): number {
  return (concurrency * tries * SECOND) / Math.max(1, ms);
}

export function workersFor({ speed }: Settings, capacity: number, most: number): number {
  return speed === 'max' ? most : Math.min(most, Math.ceil((KEEPING_UP * speed) / capacity));
}
