// The command, with a stopwatch on its legs, checkpoints and hand-overs. It writes legs.json.
import fs from 'node:fs';
import { Checkpointer } from '../../dist/lib/crawl/checkpointer.js';
import { Crawler } from '../../dist/lib/crawl/crawler.js';
import { LegLoop } from '../../dist/lib/crawl/leg-loop.js';
import { RunStore } from '../../dist/lib/crawl/run/store.js';

const totals = { legs: 0, tries: 0, crawlMs: 0, checkpointMs: 0, handOverMs: 0 };
let legEndedAt;
let lastWriteAt = 0;
let isCrawling = false;
let crawledUntil = 0;

/** Calls `note` with the times at which a call began and ended, and at which it first gave way. */
function time({ prototype }, name, note) {
  const method = prototype[name];
  prototype[name] = function (...args) {
    const from = performance.now();
    const result = method.apply(this, args);
    const gaveWayAt = performance.now();
    const end = () => note(from, performance.now(), gaveWayAt);
    if (result instanceof Promise) return result.finally(end);
    end();
    return result;
  };
}

const countCheckpoint = (from, to) => (totals.checkpointMs += to - from);
time(Checkpointer, 'noteTry', countCheckpoint);
time(Checkpointer, 'noteTry', () => (totals.tries += 1));
time(RunStore, 'apply', (from, to) => {
  countCheckpoint(from, to);
  lastWriteAt = from;
});
// A checkpoint counts until it first gives way, and again from when the crawl stops for it.
time(Checkpointer, 'commit', (from, _to, gaveWayAt) => {
  countCheckpoint(from, gaveWayAt);
  if (!isCrawling)
    countCheckpoint(Math.max(gaveWayAt, crawledUntil), Math.max(lastWriteAt, crawledUntil));
});
const { waitUntil } = Crawler.prototype;
Crawler.prototype.waitUntil = function (until) {
  isCrawling = true;
  return waitUntil.call(this, until).finally(() => {
    isCrawling = false;
    crawledUntil = performance.now();
  });
};
// Its write of the record has been counted.
time(Checkpointer, 'release', (from) => (totals.handOverMs += lastWriteAt - from));
time(LegLoop, 'run', (from, to) => {
  totals.legs += 1;
  totals.crawlMs += to - from;
  totals.handOverMs += from - (legEndedAt ?? from);
  legEndedAt = to;
});
process.on('exit', () => fs.writeFileSync('legs.json', JSON.stringify(totals)));

await import('../../dist/lib/cli/main.js');
