import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

const SERVER = `
const { parentPort, workerData: file } = require('node:worker_threads');
const fs = require('node:fs');
const server = require('node:http').createServer((request, response) => {
  if (!fs.existsSync(file)) return response.writeHead(404).end();
  const [, first, last] = /^bytes=(\\d+)-(\\d+)$/.exec(request.headers.range ?? '') ?? [];
  const bytes = fs.readFileSync(file);
  const part = first === undefined ? bytes : bytes.subarray(+first, +last + 1);
  response.writeHead(first === undefined ? 200 : 206, { 'content-length': part.length }).end(part);
});
server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`;

/** Serves one file under every path. On a thread of its own, as the test's waits for each range. */
export async function serveRanges(file) {
  const thread = new Worker(SERVER, { eval: true, execArgv: [], workerData: file });
  const [port] = await once(thread, 'message');
  thread.unref();
  return { endpoint: `http://127.0.0.1:${port}`, close: () => thread.terminate() };
}
