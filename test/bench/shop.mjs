// A generated shop for benchmarks, served by a process of its own.
// By hand: node test/bench/shop.mjs [--pages N] [--pageBytes N] [--links N] [--latencyMs N] [--port N]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { parseArgs } from 'node:util';
import { shopOf } from './shop-site.mjs';

const DEFAULTS = {
  /** URLs that a crawl counts as pages, the broken and the redirected among them. 100 or more. */
  pages: 1000,
  /** Pages are padded to about this size. Unpadded, one with 50 links has 8 KB. */
  pageBytes: 100_000,
  /** Links on each page. 50 or more. */
  links: 150,
  /** How many products share a photograph. */
  productsAnImage: 10,
  latencyMs: 0,
  port: 0,
};

/** Starts the shop with any of `DEFAULTS` changed. It ends with the calling process at the latest. */
export async function serveShop(options = {}) {
  const args = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const child = fork(import.meta.filename, args, { execArgv: [] });
  const ended = once(child, 'exit');
  const [origin] = await Promise.race([once(child, 'message'), ended]);
  if (typeof origin !== 'string') throw new Error('The shop did not start.');
  return {
    origin,
    async close() {
      child.kill();
      await ended;
    },
  };
}

async function listen({ port, latencyMs, ...shape }) {
  const server = http.createServer({ keepAliveTimeout: 120_000 });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  const answerTo = shopOf({ ...shape, origin });
  const send = (request, response) => {
    const { status, headers, body } = answerTo(request.url);
    response.writeHead(status, { ...headers, 'content-length': body.length }).end(body, 'latin1');
  };
  server.on('request', latencyMs === 0 ? send : (...pair) => setTimeout(send, latencyMs, ...pair));
  return origin;
}

if (process.argv[1] === import.meta.filename) {
  const options = Object.fromEntries(Object.keys(DEFAULTS).map((key) => [key, { type: 'string' }]));
  const given = Object.entries(parseArgs({ options }).values).map(([key, value]) => [key, +value]);
  const origin = await listen({ ...DEFAULTS, ...Object.fromEntries(given) });
  if (process.send === undefined) console.log(origin);
  else process.on('disconnect', () => process.exit()).send(origin);
}
