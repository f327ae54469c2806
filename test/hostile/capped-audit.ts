import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@jest/globals';
import { auditWithCommand } from '../support/command.js';
import { pathOf } from '../support/loopback-audit.js';
import { folderWith } from '../support/workplace.js';

/** What the bare pages of a test site get, however well they are served. */
const OF_ANY_BARE_PAGE = new Set([
  'CANONICAL_MISSING',
  'DESCRIPTION_MISSING',
  'FAVICON_MISSING',
  'HTML_LANG_INVALID',
  'OPEN_GRAPH_INCOMPLETE',
  'PAGE_DEAD_END',
  'PAGE_ON_HTTP',
  'SECURITY_HEADERS_MISSING',
  'THIN_CONTENT',
  'VIEWPORT_MISSING',
  'TEXT_NOT_COMPRESSED',
  'HSTS_MISSING',
  'SITEMAP_NOT_IN_ROBOTS',
  // These depend on the load of the machine.
  'SLOW_HOST',
  'SLOW_PAGE',
]);

/**
 * Audits with the real command. V8 ends it past `heapMb`, and `peakMb` also bounds the buffers,
 * which lie outside the heap.
 */
export async function auditUnderCap(settings, { heapMb, peakMb }) {
  const cwd = folderWith({ 'audit.json': JSON.stringify(settings) });
  const reporter = JSON.stringify(path.resolve('test/hostile/report-usage.cjs'));
  const env = {
    NODE_OPTIONS: `--max-old-space-size=${heapMb} --require ${reporter}`,
    USAGE_FILE: path.join(cwd, 'usage.json'),
  };
  const audit = await auditWithCommand(['--config', 'audit.json'], { cwd, env });
  const usage = JSON.parse(fs.readFileSync(env.USAGE_FILE, 'utf8'));
  if (process.env.LEGWORK_USAGE) console.log(expect.getState().currentTestName, usage);
  expect(audit.code).toBe(0);
  expect(usage.peakMb).toBeLessThan(peakMb);
  return audit;
}

/** Every finding but those of any bare page, as codes by path. A false one shows as a difference. */
export function findingsOn({ origin }, { findings }) {
  const codes = {};
  for (const { url, code } of findings) {
    if (url.startsWith(`${origin}/`) && !OF_ANY_BARE_PAGE.has(code))
      (codes[pathOf(url)] ??= []).push(code);
  }
  for (const each of Object.values(codes)) each.sort();
  return codes;
}

/** By path: a page's error, or its PDF's problem, or its title, or else its status. */
export function outcomesOn({ origin }, { pages }) {
  const own = pages.filter(({ url }) => url.startsWith(`${origin}/`));
  return Object.fromEntries(
    own.map(({ url, error, pdf, title, status }) => [
      pathOf(url),
      error ?? pdf?.problem?.kind ?? title ?? status,
    ]),
  );
}

/** A table's rows are `[route, outcome, ...codes]` by path. */
export function columnsOf(cases) {
  const column = (pick) =>
    Object.fromEntries(Object.entries(cases).map(([at, row]) => [at, pick(row)]));
  const found = Object.entries(column((row) => row.slice(2).sort())).filter(
    ([, codes]) => codes.length > 0,
  );
  return {
    routes: column(([route]) => route),
    outcomes: column((row) => row[1]),
    findings: Object.fromEntries(found),
  };
}
