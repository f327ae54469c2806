import fs from 'node:fs';
import path from 'node:path';
import type { Platform } from '../platform/ports.js';
import { outputFilesOf } from '../report/output-files.js';
import { writeOutputFile } from '../report/output.js';
import { ResultFile } from '../results/result-file.js';
import { publishedPrefixOf } from './published-files.js';
import { resultPathOf } from './run-result.js';
import { inScratch } from './scratch.js';

/** Stores the output files as blobs. The sitemaps are there only as their archive. */
export async function publishOutput(
  platform: Platform,
  runId: string,
  resultKey: string,
): Promise<void> {
  const result = ResultFile.open(await resultPathOf(platform, { runId, resultKey }));
  await inScratch(async (dir) => {
    for (const { name } of outputFilesOf(result.summary())) {
      const file = path.join(dir, name);
      await writeOutputFile(result, name, file);
      await platform.blobs.putFile(publishedPrefixOf(runId) + name, (to) =>
        fs.copyFileSync(file, to),
      );
      // Lambda's disk has no room for them all.
      fs.rmSync(file);
    }
  }).finally(() => result.close());
}
