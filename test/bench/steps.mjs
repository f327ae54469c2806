// npm run bench:steps -- FOLDER: analyses the run that `bench:growth --keep` left there as Lambda
// would, each step in a new process, and compares it with its earlier result. See docs/performance.md.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { RunStore } from '../../dist/lib/crawl/run/store.js';
import { growSlowlyOnceLarge } from '../../dist/lib/platform/heap.js';
import { openLocalPlatform } from '../../dist/lib/platform/local/platform.js';
import { analyseAgain } from '../../dist/lib/service/analyse-again.js';
import { runAnalysis, STEP_MS } from '../../dist/lib/service/analysis.js';
import { openResult } from '../../dist/lib/service/run-result.js';

/** Nine tenths of what the stack gives the function for a million pages. */
const HEAP_MB = 6000;

const [folder, isStep] = process.argv.slice(2);
if (folder === undefined || !fs.existsSync(path.join(folder, 'data', 'journals'))) {
  console.error('Name a folder that `npm run bench:growth -- PAGES --keep PARENT` has made.');
  process.exit(1);
}
const platform = openLocalPlatform(path.join(folder, 'data'));
const [runId] = fs.readdirSync(path.join(folder, 'data', 'journals'));
const record = () => new RunStore(platform, runId).read();

/** On AWS these bytes cross the network, which takes time that a disk does not. */
function counting(blobs, moved) {
  const note = async (way, key) => void (moved[way] += (await blobs.sizeOf(key)) ?? 0);
  const own = new Set();
  const read = (name) => async (key) => {
    if (!own.has(key)) await note('down', key);
    return blobs[name](key);
  };
  const written = (name) => async (key, content) => {
    await blobs[name](key, content);
    own.add(key);
    await note('up', key);
  };
  return {
    ...blobs,
    ...Object.fromEntries(['get', 'readablePath'].map((name) => [name, read(name)])),
    ...Object.fromEntries(['put', 'putFile', 'putStream'].map((name) => [name, written(name)])),
  };
}

async function takeStep() {
  growSlowlyOnceLarge();
  const moved = { down: 0, up: 0 };
  const blobs = counting(platform.blobs, moved);
  await runAnalysis({ ...platform, blobs }, runId, { publish: true, stepMs: STEP_MS });
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const figures = {
    seconds: process.uptime(),
    'CPU seconds': (userCPUTime + systemCPUTime) / 1e6,
    'peak MB': maxRSS / 1024,
    'MB opened': moved.down / 1e6,
    'MB stored': moved.up / 1e6,
  };
  console.log(JSON.stringify(figures, (_key, value) => (value > 0 ? Math.round(value) : value)));
}

/** The part with which a step begins. */
function partOf({ reading, draft }) {
  if (draft === undefined) return reading?.isDone ? 'checks' : 'journal';
  return draft.owesLinks ? 'links and indexes' : draft.owesComparison ? 'comparison' : 'files';
}

async function takeAllSteps() {
  if ((await record()).state !== 'analysing') {
    const stored = await platform.records.read({ collection: 'runs', id: runId });
    const body = JSON.stringify({ ...JSON.parse(stored.body), baselineRunId: runId });
    await platform.records.write({ ...stored, revision: stored.revision + 1, body });
    await analyseAgain(platform, runId, {});
  }
  const rows = [];
  for (let run; (run = await record()).state === 'analysing';) {
    const args = [`--max-old-space-size=${HEAP_MB}`, import.meta.filename, folder, 'step'];
    const printed = execFileSync(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
    rows.push({ step: partOf(run), ...JSON.parse(printed) });
    console.log(JSON.stringify(rows.at(-1)));
  }
  console.table(rows);
  const result = await openResult(platform, await record());
  const [change] = result.changes();
  if (result.summary().changes === undefined || change !== undefined)
    throw new Error(`The result is not the same as before: ${JSON.stringify(change)}`);
}

await (isStep ? takeStep() : takeAllSteps());
platform.close();
