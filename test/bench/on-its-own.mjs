// The parts of the benchmark in which Legwork is held against itself or against its settings.
import { auditOf, measure } from './measure.mjs';
import { here, LEGWORK, printMedians, ratioOf, repeat } from './pairs.mjs';
import { serveShop } from './shop.mjs';

const LATENCY_MS = 100;
/** The first is bound by its speed, and the second by its concurrency. */
const PACES = [
  { speed: 50, concurrency: 16 },
  { speed: 'max', concurrency: 16 },
];
const LATENCY_CRAWL_SECONDS = 14;
/** A leg usually lasts 240, so these hand-overs count for far more than they do in use. */
const LEG_SECONDS = 5;
const STARTS_A_PAIR = 7;

function timedAudit(origin, pace, flags = []) {
  const args = [...auditOf(origin, { ...pace, command: here('timed-legs.mjs') }), ...flags];
  return measure(args, { read: (_stdout, fileText) => JSON.parse(fileText('legs.json')) });
}

export async function threads(title, origin, limit) {
  const withThreads = (LEGWORK_THREADS) => measure(auditOf(origin), { env: { LEGWORK_THREADS } });
  const pairs = await repeat(limit, () => ({ auto: withThreads('auto'), none: withThreads('0') }));
  printMedians(title, pairs, {
    seconds: ['seconds', 1],
    'CPU seconds': ['cpuSeconds', 1],
    'peak MB': ['peakMegabytes', 0],
  });
  console.log(`With threads: ${ratioOf(pairs, 'seconds', 'auto', 'none')} of the wall time`);
}

export async function latency(limit) {
  async function row(pace) {
    const { speed, concurrency } = pace;
    const allowed = Math.min(speed === 'max' ? Infinity : speed, (concurrency * 1000) / LATENCY_MS);
    const shop = await serveShop({ pages: allowed * LATENCY_CRAWL_SECONDS, latencyMs: LATENCY_MS });
    try {
      const { tries, crawlMs } = timedAudit(shop.origin, pace);
      const rate = (tries * 1000) / crawlMs;
      return { allowed, rate, share: (100 * rate) / allowed };
    } finally {
      await shop.close();
    }
  }
  const rounds = await repeat(limit, async () => {
    const round = {};
    for (const pace of PACES)
      round[`speed ${pace.speed}, concurrency ${pace.concurrency}`] = await row(pace);
    return round;
  });
  printMedians(`Latency of ${LATENCY_MS} ms`, rounds, {
    'requests a second': ['rate', 1],
    allowed: ['allowed', 0],
    '%': ['share', 1],
  });
}

export async function checkpoints(title, origin, limit) {
  function row() {
    const run = timedAudit(origin, {}, ['--leg-seconds', String(LEG_SECONDS)]);
    const percentOf = (ms) => ms / run.seconds / 10;
    const [checkpoints, handOvers] = [run.checkpointMs, run.handOverMs].map(percentOf);
    return { Legwork: { ...run, checkpoints, handOvers, both: checkpoints + handOvers } };
  }
  printMedians(title, await repeat(limit, row), {
    seconds: ['seconds', 1],
    legs: ['legs', 0],
    'checkpoints %': ['checkpoints', 1],
    'hand-overs %': ['handOvers', 1],
    'both %': ['both', 1],
  });
}

export async function start({ count, until }) {
  const pairs = await repeat({ count: count * STARTS_A_PAIR, until }, () => ({
    'legwork --help': measure([LEGWORK, '--help']),
    'bare Node': measure(['--eval', '0']),
  }));
  printMedians('Start', pairs, { seconds: ['seconds', 3] });
  console.log(`${ratioOf(pairs, 'seconds', 'legwork --help', 'bare Node')} times a bare start`);
}
