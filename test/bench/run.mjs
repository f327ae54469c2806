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
const PAIRS = Number(process.argv.slice(2).find(isCount) ?? 3);

function fail(message) {
  console.error(message);
  process.exit(1);
}

async function on(serving, title, part) {
  const site = await serving;
  try {
    part(title, site.origin, PAIRS);
  } finally {
    await site.close();
  }
}

function onDebian(name) {
  if (!fs.existsSync(DEBIAN_SITES[name]))
    throw new Error(`It needs: apt-get install nginx-light ${name}`);
  return on(serveWithNginx(DEBIAN_SITES[name]), name, besideCrawlee);
}

const PARTS = {
  python: () => onDebian('python3.11-doc'),
  postgresql: () => onDebian('postgresql-doc-15'),
  shop: () => on(serveShop({ pages: 1000 }), 'Shop', besideCrawlee),
  threads: () => on(serveShop({ pages: 4000 }), 'Threads, on a shop of 4,000 pages', threads),
  latency: () => latency(PAIRS),
  checkpoints: () =>
    on(serveShop({ pages: 2000 }), 'Checkpoints, on a shop of 2,000 pages', checkpoints),
  start: () => start(PAIRS),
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
for (const name of named.length > 0 ? named : Object.keys(PARTS)) {
  const startedAt = performance.now();
  try {
    await PARTS[name]();
    console.log(`${name} took ${Math.round((performance.now() - startedAt) / 1000)} s`);
  } catch (error) {
    // The other parts' figures are still worth having.
    console.error(`\n${name} failed: ${error.message}`);
    process.exitCode = 1;
  }
}
