// `npm run bench:cost`: counts what two audits use on the emulators, and scales that up.
// docs/performance.md has the method.
import { afterAll, expect, test } from '@jest/globals';
import { legMemoryFor } from '../../infra/leg-memory.js';
import { capacityOf, workersFor } from '../../lib/crawl/cluster/sizing.js';
import { Frontier } from '../../lib/crawl/frontier/frontier.js';
import { Journal } from '../../lib/crawl/journal.js';
import { Traffic } from '../../lib/crawl/traffic.js';
import { addUsage } from '../../lib/facts/usage.js';
import { billFor } from '../../lib/platform/aws/prices.js';
import { parseSettings } from '../../lib/settings/parse.js';
import { setStage } from '../aws/harness/stage.js';
import { metricTotals } from '../aws/harness/telemetry.js';
import { servedAudit } from '../aws/scenarios/served.js';
import { MemoryBlobs } from '../simulation/memory-stores.js';
import { serveShop } from './shop.mjs';

const SETTINGS = { speed: 50, probes: true };
const LATENCY_MS = 250;
const SAMPLE_PAGES = 4000;
const FRONTIER_URLS = 100_000;
const ROUND_SECONDS = 240;
/** Short rounds, while the crawl is still finding the site's levels. */
const FIRST_ROUNDS = 10;
const WHOLE_CORE_MB = 1769;
/** The analysis function's, unless `maxPages` is in the hundreds of thousands. */
const ANALYSIS_MB = 3008;
/** Assumed: the emulators say nothing of AWS's latency. */
const MS_A_REQUEST = 30;
const USD_A_TRANSITION = 0.025 / 1000;

const opened = [];
const open = async (opening) => opened[opened.push(await opening) - 1];
afterAll(async () => {
  for (const each of opened.reverse()) await each.close();
});

const total = (...usages) => usages.reduce((sum, usage) => addUsage(sum, usage), {});
const times = (usage, factor) => addUsage({}, usage, factor);
const print = (...lines) => process.stdout.write(`${lines.join('\n')}\n`);

function usageOfCall({ service, operation, input }) {
  if (service === 'sqs') return { sqsRequests: operation === 'SendMessage' ? 3 : 0 };
  if (service === 's3' && operation !== 'DeleteObject')
    return operation === 'GetObject' ? { s3Reads: 1 } : { s3Writes: 1 };
  if (service !== 'dynamodb') return {};
  const kilobytes = Math.ceil(JSON.stringify(input.Item ?? '').length / 1024);
  // No record here reaches 8 KB, which is two units.
  const units = /Put|Delete/.test(operation)
    ? { dynamoDbWriteUnits: kilobytes }
    : { dynamoDbReadUnits: 2 };
  return { dynamoDbRequests: 1, ...units };
}

function timeOf({ Architectures }, memoryMb, ms) {
  const lambdaGbSeconds = (memoryMb / 1024) * (ms / 1000);
  return {
    lambdaGbSeconds,
    lambdaArmGbSeconds: Architectures[0] === 'arm64' ? lambdaGbSeconds : 0,
  };
}

/** Lambda gives a function part of a core, by its memory. */
const computing = (fn, memoryMb, cpuMs) =>
  timeOf(fn, memoryMb, cpuMs * Math.max(1, WHOLE_CORE_MB / memoryMb));

async function countedAudit(stage, pages, settings) {
  const cloud = await stage.deploy();
  try {
    const { ask } = await cloud.caller();
    const shop = await open(serveShop({ pages, latencyMs: LATENCY_MS }));
    const runId = await servedAudit(cloud, ask, shop, { ...SETTINGS, ...settings });
    const [{ events }] = await cloud.machine.ended();
    expect((await cloud.finish(runId)).summary).toMatchObject({ pagesCrawled: pages });
    const named = (name) => cloud.invocations.filter((each) => each.name === name);
    const sum = (name, field) => named(name).reduce((ms, each) => ms + each[field], 0);
    const callsOf = (name) => cloud.proxy.calls.filter(({ caller }) => caller === name);
    const requests = (name) =>
      total({ lambdaInvocations: named(name).length }, ...callsOf(name).map(usageOfCall));
    const workers = named('worker');
    return {
      functions: cloud.functions,
      requests,
      /** For what mostly waits for the site. */
      byClock: (name, memoryMb = cloud.functions[name].MemorySize) =>
        total(requests(name), timeOf(cloud.functions[name], memoryMb, sum(name, 'ms'))),
      /** For the rest, whose time on the clock is that of the emulators. */
      byCpu: (name, memoryMb = cloud.functions[name].MemorySize) =>
        total(
          computing(cloud.functions[name], memoryMb, sum(name, 'cpuMs')),
          timeOf(cloud.functions[name], memoryMb, MS_A_REQUEST * callsOf(name).length),
        ),
      transitions: events.filter(({ type }) => type.endsWith('StateEntered')).length,
      slices: workers.length,
      rounds: new Set(workers.map(({ event }) => event.roundId)).size,
      workerPages: metricTotals({ invocations: workers }).Pages,
      workerSeconds: sum('worker', 'ms') / 1000,
      workerCpuMs: sum('worker', 'cpuMs'),
    };
  } finally {
    await cloud.close();
  }
}

/** What each merge spends on each URL that is known: restoring the frontier, and its snapshot. */
async function frontierCpuMsAUrl() {
  const urls = Array.from(
    { length: FRONTIER_URLS },
    (_, n) => `https://shop.test/products/item-p${n}`,
  );
  const settings = parseSettings({ listUrls: urls.slice(0, 1), maxPages: null });
  const frontier = new Frontier(settings);
  frontier.settle({ key: 'list', kind: 'list', urls, rejectedRows: [] });
  const file = {
    origin: 'https://shop.test',
    state: 'absent',
    text: '',
    exchange: { status: 404 },
  };
  frontier.settle({ key: 'robots', kind: 'robots', file });
  expect(frontier.counts.pagesQueued).toBe(FRONTIER_URLS);
  const journal = new Journal(new MemoryBlobs(), 'run');
  const traffic = new Traffic(settings).save(0);
  const before = process.cpuUsage();
  const pointer = await journal.snapshot('leg', { spans: [], traffic, frontier: frontier.save() });
  await journal.restore(settings, pointer);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / FRONTIER_URLS;
}

function whole(audit, ...names) {
  return total(...names.flatMap((name) => [audit.requests(name), audit.byCpu(name)]));
}

function usageOfSmall(small) {
  return total(
    whole(small, 'api', 'conduct'),
    small.requests('analysis'),
    small.byCpu('analysis', ANALYSIS_MB),
    small.byClock('leg', legMemoryFor(500)),
    small.byClock('worker'),
    { transitions: small.transitions },
  );
}

/** As many as the engine would choose, each for as long as the speed takes. A busy machine has no say. */
function workersAtSpeed({ functions: { worker }, workerCpuMs, workerPages }) {
  const ms = LATENCY_MS + ((workerCpuMs / workerPages) * WHOLE_CORE_MB) / worker.MemorySize;
  const settings = parseSettings({ startUrls: ['shop.test'], speed: SETTINGS.speed });
  const workers = workersFor(settings, capacityOf(settings, { tries: 1, ms }), Infinity);
  return { workers, aPage: timeOf(worker, worker.MemorySize, (workers * 1000) / SETTINGS.speed) };
}

/** The small audit stands for the start and the end, and the sample for each page and round. */
function scaledUp(pages, { small, sample, cpuMsAUrl }) {
  const legMb = legMemoryFor(pages);
  const analysisMb = pages === 1_000_000 ? sample.functions.analysis.MemorySize : ANALYSIS_MB;
  const analysisOf = (audit) =>
    total(audit.requests('analysis'), audit.byCpu('analysis', analysisMb));
  const rounds = FIRST_ROUNDS + pages / SETTINGS.speed / ROUND_SECONDS;
  const aRound = total(whole(sample, 'conduct'), sample.requests('leg'), {
    transitions: sample.transitions,
  });
  return {
    'start and end': usageOfSmall(small),
    workers: total(
      times(sample.requests('worker'), pages / sample.workerPages),
      times(workersAtSpeed(sample).aPage, pages),
    ),
    merges: total(
      times(sample.byCpu('leg', legMb), pages / SAMPLE_PAGES),
      computing(sample.functions.leg, legMb, rounds * pages * cpuMsAUrl),
    ),
    rounds: times(aRound, rounds / sample.rounds),
    analysis: times(
      addUsage(analysisOf(sample), analysisOf(small), -1),
      pages / (SAMPLE_PAGES - 500),
    ),
  };
}

const usdOf = (usage) =>
  billFor(usage).estimatedCostUsd + (usage.transitions ?? 0) * USD_A_TRANSITION;

function rowOf(title, usage) {
  const bill = billFor(usage);
  const counts = [
    bill.lambdaGbSeconds,
    bill.lambdaInvocations,
    bill.dynamoDbRequests,
    bill.s3Requests,
    bill.sqsRequests,
    usage.transitions ?? 0,
  ].map((count) => Math.round(count).toLocaleString('en-US'));
  return `| ${title} | ${counts.join(' | ')} | $${usdOf(usage).toPrecision(2)} |`;
}

test('a million pages at 50 a second cost under a dollar', async () => {
  const stage = await open(setStage({ maxPages: 1_000_000 }));
  const small = await countedAudit(stage, 500, {});
  const sample = await countedAudit(stage, SAMPLE_PAGES, { resources: false });
  const counted = { small, sample, cpuMsAUrl: await frontierCpuMsAUrl() };
  const [large, million] = [100_000, 1_000_000].map((pages) => scaledUp(pages, counted));

  const { rounds, slices, workerPages, workerSeconds, workerCpuMs } = sample;
  print(
    `The sample: ${rounds} rounds, ${slices} slices, ${workerPages} pages by workers in ${workerSeconds.toFixed(0)} worker-seconds, at ${(workerCpuMs / workerPages).toFixed(1)} ms of CPU each.`,
    `At full speed: ${workersAtSpeed(sample).workers} workers, and ${((workersAtSpeed(sample).workers * workerPages) / SETTINGS.speed).toFixed(0)} worker-seconds.`,
    `The frontier: ${(1000 * counted.cpuMsAUrl).toFixed(1)} µs of CPU a URL and round.`,
    '| Pages | GB-seconds | Invocations | DynamoDB | S3 | SQS | Transitions | Cost |',
    rowOf('500', usageOfSmall(small)),
    rowOf('100,000', total(...Object.values(large))),
    rowOf('1,000,000', total(...Object.values(million))),
    ...Object.entries(million).map(([part, usage]) => rowOf(`of which ${part}`, usage)),
  );
  expect(usdOf(total(...Object.values(million)))).toBeLessThan(1);
}, 1_800_000);
