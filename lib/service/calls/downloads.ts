import { outputFilesOf } from '../../report/output-files.js';
import type { Call } from '../accounts/caller.js';
import { areTooLargeForARequest, sendOnErrand } from '../errands.js';
import { publishSettled } from '../publish.js';
import { publishedPrefixOf } from '../published-files.js';
import { Refusal } from '../refusal.js';
import { withResult } from './results.js';

/** Lambda answers with 6 MB at most, and escaping a reply can double its size. */
const LARGEST_REPLY = 2_800_000;

export interface StoredFile {
  name: string;
  mediaType: string;
  description: string;
  bytes: number;
}

export type Download = StoredFile & ({ path: string } | { signedUrl: string });

async function outputOf(call: Call, runId: string) {
  const { summary, run } = await withResult(call, runId, (result, run) => {
    return { summary: result.summary(), run };
  });
  if (run.state === 'analysing') {
    throw new Refusal(
      'conflict',
      `Run ${runId} is being analysed again, which replaces its files.`,
    );
  }
  const files = outputFilesOf(summary).map(({ name, mediaType, description }) => {
    return { name, mediaType, description, key: publishedPrefixOf(runId) + name };
  });
  return { summary, run, files };
}

type Output = Awaited<ReturnType<typeof outputOf>>;

/** An earlier release did not note in the record that it had published. */
async function isCurrent({ platform }: Call, { summary, run }: Output): Promise<boolean> {
  if (run.publishedFrom === run.resultKey) return true;
  const published = await platform.blobs.get(`${publishedPrefixOf(run.runId)}summary.json`);
  return (
    published !== null &&
    JSON.stringify(JSON.parse(published.toString())) === JSON.stringify(summary)
  );
}

/** A run that the command line made or analysed again, or that was restored, has none or stale ones. */
async function ensurePublished(call: Call, output: Output, keys: string[]) {
  const { platform } = call;
  const { run } = output;
  const sizesNow = () => Promise.all(keys.map((key) => platform.blobs.sizeOf(key)));
  const sizes = await sizesNow();
  if (!sizes.includes(null) && (await isCurrent(call, output))) return sizes;
  if (areTooLargeForARequest(run))
    throw await sendOnErrand(platform, run.runId, { kind: 'publish' });
  await publishSettled(platform, run.runId, run.resultKey);
  return sizesNow();
}

export async function listFiles(call: Call, runId: string): Promise<StoredFile[]> {
  const output = await outputOf(call, runId);
  const keys = output.files.map(({ key }) => key);
  const sizes = await ensurePublished(call, output, keys);
  return output.files.map(({ name, mediaType, description }, at) => {
    return { name, mediaType, description, bytes: sizes[at] ?? 0 };
  });
}

export async function download(call: Call, runId: string, name: string): Promise<Download> {
  const output = await outputOf(call, runId);
  const found = output.files.find((file) => file.name === name);
  if (found === undefined) {
    const names = output.files.map((file) => file.name).join(', ');
    const message = `Run ${runId} has no file ${JSON.stringify(name)}, only ${names}.`;
    throw new Refusal('not-found', message);
  }
  const { key, ...described } = found;
  const bytes = (await ensurePublished(call, output, [key]))[0] ?? 0;
  return downloadOf(call, key, { ...described, bytes });
}

export async function downloadOf(
  { platform: { blobs } }: Call,
  key: string,
  file: StoredFile,
): Promise<Download> {
  if (file.bytes > LARGEST_REPLY && blobs.signedUrl !== undefined) {
    return { ...file, signedUrl: await blobs.signedUrl(key, file.name) };
  }
  const path = await blobs.readablePath(key);
  if (path === null)
    throw new Refusal('conflict', `${file.name} has just been replaced or removed.`);
  return { ...file, path };
}
