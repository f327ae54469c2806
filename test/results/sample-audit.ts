import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import { ResultFile } from '../../lib/results/result-file.js';
import { writeResultFile } from '../../lib/results/write.js';

export const SITE = 'https://shop.example';

export const run = (fields = {}) => ({
  runId: 'run-1',
  startUrls: [`${SITE}/`],
  state: 'completed',
  stopReason: null,
  stopMessage: null,
  legs: 1,
  startedAt: '2027-01-04T09:30:00.000Z',
  endedAt: '2027-01-04T09:32:05.000Z',
  ...fields,
});

export const page = (path, fields = {}) => ({
  url: SITE + path,
  status: 200,
  error: null,
  errorDetail: null,
  depth: 1,
  reachedFrom: null,
  contentType: 'text/html',
  redirectTo: null,
  title: 'A page',
  metaDescription: null,
  h1: [],
  canonical: null,
  canonicalStatus: null,
  hreflang: [],
  indexable: true,
  notIndexableBecause: null,
  inlinks: 0,
  inSitemap: false,
  sources: ['link'],
  foundOn: null,
  segment: null,
  audited: true,
  notAuditedBecause: null,
  carriedOver: false,
  bytes: 1000,
  responseMs: 20,
  extracted: {},
  matches: {},
  extractionProblems: null,
  pdf: null,
  rendering: null,
  source: null,
  pageRank: null,
  wordCount: null,
  fingerprint: null,
  lastmod: null,
  ...fields,
});

export const link = (from, to, fields = {}) => ({
  source: SITE + from,
  target: SITE + to,
  text: 'more',
  rel: '',
  region: 'main',
  internal: true,
  status: 200,
  ...fields,
});

export const resource = (path, fields = {}) => ({
  url: SITE + path,
  kind: 'image',
  status: 200,
  error: null,
  unchecked: null,
  bytes: 10,
  finalUrl: null,
  foundOn: `${SITE}/`,
  usedBy: 1,
  ...fields,
});

export const skip = (path, reason, fields = {}) => ({
  url: SITE + path,
  reason,
  foundOn: `${SITE}/`,
  kind: 'page',
  detail: null,
  setting: null,
  sameAs: null,
  ...fields,
});

export const check = (code, fields = {}) => ({
  code,
  group: 'links',
  severity: 'error',
  title: `Title of ${code}`,
  why: `Why of ${code}`,
  fix: `Fix of ${code}`,
  nature: 'fault',
  ...fields,
});

export const finding = (code, path, evidence = {}, severity = 'error') => ({
  code,
  severity,
  url: SITE + path,
  segment: null,
  evidence,
  fixId: null,
});

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const overview = (fields = {}) => ({
  site: `${SITE}/`,
  segmentNames: [],
  traps: [],
  notes: [],
  timeSpent: { speedSetting: 0, hostLatency: 0, pageWeight: 0, throttling: 0, retries: 0 },
  slowness: null,
  ...fields,
});

export const trap = (fields = {}) => ({
  kind: 'calendar',
  remedy: { setting: 'exclude', value: '/events/*' },
  urlsCrawled: 100,
  urlsSkipped: 2,
  examples: [`${SITE}/events/2031-01`],
  foundOn: `${SITE}/`,
  parameters: [],
  ...fields,
});

/** Rows of links in the form in which an audit has them. Those of one source must lie together. */
function numbered(pages, links) {
  const urls = new Map(pages.map(({ url, status }) => [url, { url, internal: true, status }]));
  for (const { source: url } of links)
    if (!urls.has(url)) urls.set(url, { url, internal: true, status: null });
  for (const { target: url, internal, status } of links) urls.set(url, { url, internal, status });
  const ids = new Map([...urls.keys()].map((url, id) => [url, id]));
  const [firstEdge, endEdge] = [new Uint32Array(ids.size), new Uint32Array(ids.size)];
  links.forEach(({ source }, edge) => {
    const id = ids.get(source);
    if (endEdge[id] === 0) firstEdge[id] = edge;
    else if (endEdge[id] !== edge) throw new Error(`The links of ${source} lie apart.`);
    endEdge[id] = edge + 1;
  });
  const places = [...links.keys()];
  const graph = {
    firstEdge,
    endEdge,
    target: links.map(({ target }) => ids.get(target)),
    text: places,
    texts: links.map(({ text }) => text),
    traits: places,
    traitSets: links.map(({ rel, region }) => ({ use: 'a', rel, region })),
  };
  const numbers = { urlCount: ids.size, ofTarget: [...ids.values()].map((id) => id + 1) };
  return { links: () => ({ graph, numbers }), linkedUrls: () => urls.values() };
}

export function audit(rows = {}) {
  const { pages = [], links = [], resources = [], skipped = [], findings = [], score = 80 } = rows;
  const codes = new Set(findings.map(({ code }) => code));
  return {
    score,
    checks: rows.checks ?? [...codes].map((code) => check(code)),
    findings,
    fixes: rows.fixes ?? [],
    muted: rows.muted ?? [],
    pages: () => pages,
    ...numbered(pages, links),
    resources: () => resources,
    skipped: () => skipped,
    checked: () => [],
    waypoints: () => [],
    robots: () => rows.robots ?? [],
    sitemapUrls: () => rows.sitemapUrls ?? [],
    hreflang: () => rows.hreflang ?? [],
    canonicals: () => rows.canonicals ?? [],
    migration: () => rows.migration ?? [],
    overview: overview(rows.overview),
  };
}

/** Paths and result files that are removed when the test file ends. */
export function scratchResults() {
  const folder = mkdtempSync(join(tmpdir(), 'legwork-results-'));
  const opened = [];
  let paths = 0;
  afterAll(() => {
    for (const result of opened) result.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const newPath = (suffix = '') => join(folder, `${paths++}${suffix}`);
  const stored = (analysis, runFields = {}) => {
    const path = newPath('.sqlite');
    writeResultFile(path, run(runFields), analysis);
    opened.push(ResultFile.open(path));
    return opened.at(-1);
  };
  const resultOf = (rows, runFields = {}) => stored(audit(rows), runFields);
  return { newPath, resultOf, stored };
}

/** Opens a result as the API does on AWS, and counts what `ask` reads of it. */
export function counting(engine, file, ask) {
  let bytes = 0;
  const read = (into, offset) => {
    bytes += into.length;
    return file.copy(into, 0, offset);
  };
  const remote = { name: 'remote', size: file.length, read, close() {} };
  const result = ResultFile.open({ ...remote, connect: () => engine.connect(remote) });
  const answer = ask(result.database);
  result.close();
  return { answer, bytes };
}
