// The command, with a stopwatch on its legs, checkpoints and hand-overs. It writes legs.json.
import fs from 'node:fs';
import { Checkpointer } from '../../dist/lib/crawl/checkpointer.js';
import { LegLoop } from '../../dist/lib/crawl/leg-loop.js';
import { RunStore } from '../../dist/lib/crawl/run/store.js';

const totals = { legs: 0, tries: 0, crawlMs: 0, checkpointMs: 0, handOverMs: 0 };
let legEndedAt;

/** Calls `note` with the times at which a call began and ended. */
function time({ prototype }, name, note, isAwaited = () => true) {
  const method = prototype[name];
  prototype[name] = function (...args) {
    const mayWait = isAwaited(this);
    const from = performance.now();
    const result = method.apply(this, args);
    const end = () => note(from, performance.now());
    if (mayWait && result instanceof Promise) return result.finally(end);
    end();
    return result;
  };
}

const countCheckpoint = (from, to) => (totals.checkpointMs += to - from);
time(Checkpointer, 'noteTry', countCheckpoint);
time(Checkpointer, 'noteTry', () => (totals.tries += 1));
// The crawl goes on while a full checkpoint is written, and loses only the time to compress it.
time(Checkpointer, 'commit', countCheckpoint, ({ dueAt }) => dueAt !== 0);
time(RunStore, 'apply', countCheckpoint);
time(Checkpointer, 'release', (from, to) => (totals.handOverMs += to - from));
time(LegLoop, 'run', (from, to) => {
  totals.legs += 1;
  totals.crawlMs += to - from;
  totals.handOverMs += from - (legEndedAt ?? from);
  legEndedAt = to;
});
process.on('exit', () => fs.writeFileSync('legs.json', JSON.stringify(totals)));

await import('../../dist/lib/cli/main.js');
