// npm run bench [-- PART… PAIRS]: the figures of one process. See docs/performance.md.
import fs from 'node:fs';
import os from 'node:os';
import { DEBIAN_SITES, serveWithNginx } from '../support/nginx.mjs';
import { besideCrawlee, CRAWLEE } from './beside-crawlee.mjs';
import { measure } from './measure.mjs';
import { checkpoints, latency, start, threads } from './on-its-own.mjs';
import { LEGWORK } from './pairs.mjs';
import { serveShop } from './shop.mjs';

const isCount = (word) => /^[1-9]\d*$/.test(word);
const pairsAskedFor = process.argv.slice(2).find(isCount);
const count = Number(pairsAskedFor ?? 3);

function fail(message) {
  console.error(message);
  process.exit(1);
}

const on = (serve, title, part) => async (limit) => {
  const site = await serve();
  try {
    await part(title, site.origin, limit);
  } finally {
    await site.close();
  }
};

function serveDebian(name) {
  if (!fs.existsSync(DEBIAN_SITES[name]))
    throw new Error(`It needs: apt-get install nginx-light ${name}`);
  return serveWithNginx(DEBIAN_SITES[name]);
}

const onDebian = (name) => on(() => serveDebian(name), name, besideCrawlee);
const onShop = (pages, title, part) => on(() => serveShop({ pages }), title, part);

/** Each with its seconds. What one leaves goes to the next, so the dearest come last. */
const PARTS = {
  start: [10, start],
  checkpoints: [45, onShop(2000, 'Checkpoints, on a shop of 2,000 pages', checkpoints)],
  latency: [45, latency],
  // Large enough for a thread to start.
  threads: [190, onShop(10_000, 'Threads, on a shop of 10,000 pages', threads)],
  postgresql: [85, onDebian('postgresql-doc-15')],
  python: [165, onDebian('python3.11-doc')],
  shop: [185, onShop(1000, 'Shop', besideCrawlee)],
};

const named = process.argv.slice(2).filter((word) => !isCount(word));
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined)
  fail(`No part is named ${unknown}. The parts: ${Object.keys(PARTS).join(', ')}.`);

console.log(
  `${os.cpus()[0].model}, ${os.availableParallelism()} cores, Node ${process.version}, ${CRAWLEE}`,
);
// The first audit after a build also compiles the command, and keeps the bytecode.
measure([LEGWORK, 'demo']);
let until = pairsAskedFor === undefined ? performance.now() : Infinity;
for (const name of named.length > 0 ? named : Object.keys(PARTS)) {
  const [seconds, part] = PARTS[name];
  const startedAt = performance.now();
  until += seconds * 1000;
  try {
    await part({ count, until });
    console.log(`${name} took ${Math.round((performance.now() - startedAt) / 1000)} s`);
  } catch (error) {
    // The other parts' figures are still worth having.
    console.error(`\n${name} failed: ${error.message}`);
    process.exitCode = 1;
  }
}
