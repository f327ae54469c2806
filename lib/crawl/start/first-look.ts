import type { Ending } from '../../facts/ending.js';
import { startFailed } from '../run/endings.js';
import { StartChecker, type StartCheckParts } from './start-check.js';
import type { StartCheck } from './start-verdict.js';
import type { TaskResult } from '../task.js';

/** Any further start URLs are requested by the crawl, where the work is checkpointed. */
const START_URLS_CHECKED = 10;

export function startUrlsToCheck({ startUrls, maxPages }: StartCheckParts['settings']): string[] {
  return [...new Set(startUrls)].slice(0, Math.min(START_URLS_CHECKED, maxPages ?? Infinity));
}

/** Checks the first start URLs. What the signal, `until` or the window cuts off is left to the crawl. */
export async function takeFirstLook(
  parts: StartCheckParts,
  { until = Infinity, onCheck }: { until?: number; onCheck?: (check: StartCheck) => void },
): Promise<{ results: TaskResult[]; ending: Ending | null }> {
  const { settings, clock, hours } = parts;
  const timeUp = new AbortController();
  const leftMs = Math.min(until, hours.closesAt) - clock.now();
  const cancel = leftMs === Infinity ? undefined : clock.after(leftMs, () => timeUp.abort());
  const signal = AbortSignal.any([parts.signal, timeUp.signal]);
  const checker = new StartChecker({ ...parts, signal });
  const problems: string[] = [];
  try {
    for (const url of startUrlsToCheck(settings)) {
      const check = await checker.check(url);
      onCheck?.(check);
      if (check.problem !== null) problems.push(check.problem.message);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    cancel?.();
  }
  const hasFailed = problems.length > 0 && problems.length === new Set(settings.startUrls).size;
  return { results: checker.results, ending: hasFailed ? startFailed(problems.join('\n')) : null };
}
