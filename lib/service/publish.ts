import { RunStore } from '../crawl/run/store.js';
import type { Platform } from '../platform/ports.js';
import { despitePassingFaults } from '../platform/retrying.js';
import { outputFilesOf } from '../report/output-files.js';
import { outputChunks } from '../report/output.js';
import { ResultFile } from '../results/result-file.js';
import { publishedPrefixOf } from './published-files.js';
import { resultPathOf } from './run-result.js';

export interface Publishing {
  /** The names of the files that are there already. */
  done?: readonly string[];
  /** Asked between two files. */
  shouldStop?: () => boolean;
}

/**
 * Stores the output files as blobs, none of which touches the disk on its way. The sitemaps are
 * there only as their archive. Returns the names of all that are stored, if it stopped early.
 */
export async function publishOutput(
  platform: Platform,
  runId: string,
  resultKey: string,
  { done = [], shouldStop }: Publishing = {},
): Promise<string[] | null> {
  const result = ResultFile.open(await resultPathOf(platform, { runId, resultKey }));
  try {
    const stored = [...done];
    for (const { name } of outputFilesOf(result.summary())) {
      if (done.includes(name)) continue;
      if (stored.length > done.length && shouldStop?.()) return stored;
      await despitePassingFaults(() =>
        platform.blobs.putStream(publishedPrefixOf(runId) + name, outputChunks(result, name)),
      );
      stored.push(name);
    }
    return null;
  } finally {
    result.close();
  }
}

/** For a run that the command line made or analysed again, or that was restored. */
export async function publishSettled(
  platform: Platform,
  runId: string,
  resultKey: string,
): Promise<void> {
  await publishOutput(platform, runId, resultKey);
  await new RunStore(platform, runId).apply({ type: 'published', resultKey });
}
