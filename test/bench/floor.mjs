// The floor: undici fetches the URLs in a file and does nothing with them.
import fs from 'node:fs';
import { Agent } from 'undici';

const [file, concurrency] = [process.argv[2], Number(process.argv[3])];
const urls = fs.readFileSync(file, 'utf8').split('\n').values();
const agent = new Agent();

function get({ origin, pathname, search }) {
  return new Promise((resolve, reject) =>
    agent.dispatch(
      { origin, path: pathname + search, method: 'GET' },
      {
        onRequestStart() {},
        onResponseEnd: resolve,
        onResponseError: (_controller, error) => reject(error),
      },
    ),
  );
}

await Promise.all(
  Array.from({ length: concurrency }, async () => {
    for (const url of urls) await get(new URL(url));
  }),
);
await agent.close();
