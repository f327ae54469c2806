// npm run bench:growth [-- PAGES... [--keep FOLDER]]: the whole command on the generated shop at
// each size. It needs Linux. See docs/performance.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { here, LEGWORK } from './pairs.mjs';
import { serveShop } from './shop.mjs';

const SHAPE = { links: 50, pageBytes: 0 };
const FLAGS = ['--no-external', '--speed', 'max', '--concurrency', '16', '--json'];
const SAMPLE_MS = 100;
/** The unit of /proc's CPU times. */
const TICKS_A_SECOND = 100;

const { values, positionals } = parseArgs({
  options: { keep: { type: 'string' } },
  allowPositionals: true,
});
const sizes = positionals.length === 0 ? [10_000, 100_000] : positionals.map(Number);
if (!sizes.every((pages) => Number.isInteger(pages) && pages >= 100)) {
  console.error('Each size must be a whole number of pages, 100 or more.');
  process.exit(1);
}

/** Null once the process is gone. */
function usageOf(pid) {
  try {
    const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    const [, kilobytes] = /VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'));
    const cpuSeconds = (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
    return { cpuSeconds, megabytes: kilobytes / 1024 };
  } catch {
    return null;
  }
}

const holdsAny = (folder) => fs.existsSync(folder) && fs.readdirSync(folder).length > 0;

/** Each phase, with the sign by which an onlooker knows that it has begun. */
function phasesIn(folder) {
  const log = path.join(folder, 'log');
  const endOfLog = () => {
    const file = fs.openSync(log);
    const tail = Buffer.alloc(200);
    fs.readSync(file, tail, 0, tail.length, Math.max(0, fs.fstatSync(file).size - tail.length));
    fs.closeSync(file);
    return tail.toString();
  };
  return [
    ['crawl', () => true],
    ['checks', () => endOfLog().includes('Analysing')],
    ['result file', () => holdsAny(path.join(folder, 'data', 'results'))],
    ['export', () => holdsAny(path.join(folder, 'out'))],
  ].map(([name, hasBegun]) => ({ name, hasBegun, seconds: 0, cpuSeconds: 0, peakMegabytes: 0 }));
}

async function measure(origin, folder) {
  const at = (name) => path.join(folder, name);
  const env = { ...process.env, BENCH_USAGE_FILE: at('usage.json'), LEGWORK_DATA: at('data') };
  const args = ['--require', here('usage.cjs'), LEGWORK, 'audit', origin, '--out', at('out')];
  const stdio = ['ignore', fs.openSync(at('summary.json'), 'w'), fs.openSync(at('log'), 'w')];
  const startedAt = performance.now();
  const command = spawn(process.execPath, [...args, ...FLAGS], { env, stdio });
  const phases = phasesIn(folder);
  let [current, last] = [0, { at: startedAt, cpuSeconds: 0 }];
  const sampler = setInterval(() => {
    const usage = usageOf(command.pid);
    if (usage === null) return;
    const phase = phases[current];
    phase.seconds += (performance.now() - last.at) / 1000;
    phase.cpuSeconds += usage.cpuSeconds - last.cpuSeconds;
    phase.peakMegabytes = Math.max(phase.peakMegabytes, usage.megabytes);
    last = { at: performance.now(), cpuSeconds: usage.cpuSeconds };
    if (!phases[current + 1]?.hasBegun()) return;
    console.log(
      `  ${phase.name}: ${phase.cpuSeconds.toFixed(1)} s of CPU, ${Math.round(phase.peakMegabytes)} MB`,
    );
    current += 1;
  }, SAMPLE_MS);
  const [status] = await once(command, 'exit');
  clearInterval(sampler);
  const seconds = (performance.now() - startedAt) / 1000;
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  if (status !== 0) throw new Error(`The audit failed:\n${read('log').slice(-3000)}`);
  const whole = { name: 'whole', seconds, ...JSON.parse(read('usage.json')) };
  return { pages: JSON.parse(read('summary.json')).pagesCrawled, whole, phases };
}

function report({ pages, whole, phases }) {
  const each = (seconds) => Number(((1000 * seconds) / pages).toFixed(2));
  const rows = [...phases, whole].map(({ name, seconds, cpuSeconds, peakMegabytes }) => [
    name,
    {
      'CPU ms a page': each(cpuSeconds),
      'wall ms a page': each(seconds),
      'peak MB': Math.round(peakMegabytes),
    },
  ]);
  console.table(Object.fromEntries(rows));
}

console.log(`${os.cpus()[0].model}, ${os.availableParallelism()} cores, Node ${process.version}`);
const home = path.resolve(values.keep ?? os.tmpdir());
fs.mkdirSync(home, { recursive: true });
let first;
for (const pages of sizes) {
  const folder = fs.mkdtempSync(path.join(home, `legwork-growth-${pages}-`));
  console.log(`\n${pages.toLocaleString('en-US')} pages. Progress: ${path.join(folder, 'log')}`);
  const shop = await serveShop({ ...SHAPE, pages });
  try {
    const measured = await measure(shop.origin, folder);
    if (measured.pages !== pages) throw new Error(`Only ${measured.pages} pages were crawled.`);
    report(measured);
    const cost = measured.whole.cpuSeconds / pages;
    if (first !== undefined)
      console.log(`CPU a page: ${(cost / first).toFixed(2)} of the first size's`);
    first ??= cost;
  } finally {
    await shop.close();
    if (values.keep === undefined) fs.rmSync(folder, { recursive: true });
  }
}
