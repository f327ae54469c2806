// A whole audit beside Crawlee's CheerioCrawler, and beside only fetching the same URLs.
import fs from 'node:fs';
import path from 'node:path';
import { auditOf, CONCURRENCY, measure } from './measure.mjs';
import { here, HOME, install, printMedians, ratioOf, repeat } from './pairs.mjs';

export const CRAWLEE = '@crawlee/cheerio@3.18';
const URL_FILE = path.join(HOME, 'urls.txt');

function readAudit(stdout, fileText) {
  const rows = ['pages', 'resources'].flatMap((name) =>
    fileText(`out/${name}.ndjson`)
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  );
  const urls = rows.filter(({ status }) => status !== null).map(({ url }) => url);
  fs.writeFileSync(URL_FILE, [...new Set(urls)].join('\n'));
  return { pages: JSON.parse(stdout).pagesCrawled };
}

function withRates(figures) {
  const { pages, seconds, cpuSeconds } = figures;
  return { ...figures, pagesPerSecond: pages / seconds, pagesPerCpuSecond: pages / cpuSeconds };
}

export async function besideCrawlee(title, origin, limit) {
  const crawlee = [install('crawlee.mjs', [CRAWLEE]), `${origin}/`, String(CONCURRENCY)];
  const floor = [here('floor.mjs'), URL_FILE, String(CONCURRENCY)];
  const pairs = await repeat(limit, () => {
    const Legwork = withRates(measure(auditOf(origin), { read: readAudit }));
    const Crawlee = withRates(measure(crawlee, { read: (stdout) => ({ pages: Number(stdout) }) }));
    return { Legwork, Crawlee, Floor: withRates({ ...measure(floor), pages: Legwork.pages }) };
  });
  printMedians(title, pairs, {
    pages: ['pages', 0],
    'pages a second': ['pagesPerSecond', 0],
    'CPU seconds': ['cpuSeconds', 1],
    'pages a CPU second': ['pagesPerCpuSecond', 0],
    'peak MB': ['peakMegabytes', 0],
  });
  console.log(
    `Legwork: ${ratioOf(pairs, 'pagesPerCpuSecond')} times Crawlee's pages a CPU second, ` +
      `in ${ratioOf(pairs, 'peakMegabytes')} of its memory; ` +
      `${ratioOf(pairs, 'cpuSeconds', 'Legwork', 'Floor')} times the floor's CPU`,
  );
}
