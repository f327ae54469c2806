// Uses the built command as a user would, to leave one of everything that is stored in a data folder.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { RunStore } from '../../dist/lib/crawl/run/store.js';
import { openLocalPlatform } from '../../dist/lib/platform/local/platform.js';
import { archiveRun } from '../../dist/lib/service/retention/archive.js';
import { LOGIN, ORIGIN, serveShop, TEAS } from './shop.mjs';

const SETTINGS = { startUrls: [`${ORIGIN}/`], speed: 'max', external: false, probes: false };
const TABLES = ['pages', 'findings', 'links', 'resources', 'skipped', 'fixes', 'changes'];
const PRICE = { name: 'price', type: 'CSS', selector: '.price' };

/** Returns what `serve` then answered to a request for each thing, and how to find those things. */
async function fill(folder, shop) {
  const data = path.join(folder, 'data');
  const env = { ...process.env, ...shop.env, LEGWORK_DATA: data };
  const start = (...args) =>
    spawn(process.execPath, [path.resolve('dist/bin/legwork.mjs'), ...args], {
      cwd: folder,
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
  async function legwork(line, config) {
    if (config) fs.writeFileSync(path.join(folder, 'config.json'), JSON.stringify(config));
    const child = start(...line.split(' '), ...(config ? ['--config', 'config.json'] : []));
    const [printed, [code]] = await Promise.all([child.stdout.toArray(), once(child, 'exit')]);
    if (code !== 0) throw new Error(`legwork ${line} ended with ${code}`);
    return printed.join('');
  }
  const audit = async (line, config) => JSON.parse(await legwork(`${line} --json`, config));

  const proxy = { env: 'SHOP_PROXY' };
  await legwork('installation', {
    proxy,
    archiveAfterMonths: null,
    excludedExternalHosts: ['example.net'],
  });
  const key = (await legwork('keys create --email owner@example.com')).trim();
  const ofTheShop = {
    ...SETTINGS,
    purpose: 'content',
    extractions: [PRICE],
    staging: { basicAuth: LOGIN },
  };
  const archived = await audit('audit --project shop', ofTheShop);
  const before = await audit('audit --project shop');
  await legwork('alerts on shop --to seo@example.com');
  await legwork('connector save shop teas', { include: ['/tea/'], fields: [PRICE] });
  await legwork('connector run shop teas');
  await legwork(
    'schedule add --project shop --frequency weekly --start 2999-01-01T09:00 --time-zone Europe/Berlin',
  );
  shop.isLater = true;
  const after = await audit('audit --project shop');
  await legwork('alerts add-webhook shop chat https://chat.example/hook --events started');
  await legwork('alerts off shop');
  const partial = await audit('audit --project parts --max-pages 4', SETTINGS);

  // So many skipped URLs that a snapshot keeps them in a blob of their own.
  const listUrls = Array.from({ length: 5100 }, (_, at) => `${ORIGIN}/attic/${at}`);
  const withAttic = { ...SETTINGS, listUrls, exclude: ['/attic/'] };
  fs.writeFileSync(path.join(folder, 'config.json'), JSON.stringify(withAttic));
  const unfinished = {};
  for (const [name, signal] of Object.entries({ paused: 'SIGINT', killed: 'SIGKILL' })) {
    const child = start(
      'audit',
      '--config',
      'config.json',
      '--project',
      name,
      '--speed',
      '1',
      '--leg-seconds',
      '2',
    );
    shop.onRequest = (asked) => asked === TEAS[4] && child.kill(signal);
    await once(child, 'exit');
    unfinished[name] = JSON.parse(await legwork(`log --project ${name} --json`)).items[0].runId;
  }
  shop.onRequest = () => {};

  const platform = openLocalPlatform(data);
  await archiveRun(platform, await new RunStore(platform, archived.runId).read(), archived);
  platform.close();

  const server = start('serve', '--port', '0', '--allow-private');
  const url = /http:[\d./:]+\d/.exec(await once(server.stdout, 'data'))[0];
  async function ask(route, body) {
    const headers = { Authorization: `Bearer ${key}`, 'Content-Type': 'application/json' };
    const sent = body && { method: 'POST', body: JSON.stringify(body) };
    const reply = await fetch(`${url}/v1${route}`, { headers, ...sent });
    if (!reply.ok) throw new Error(`${route}: ${await reply.text()}`);
    return reply.json();
  }
  try {
    const served = await ask('/audits', { ...SETTINGS, project: 'served' });
    const sample = await ask('/indexability', { startUrl: `${ORIGIN}/` });
    for (const { runId } of [served, sample]) await ask(`/audits/${runId}?wait=20`);
    const ended = { archived, before, after, partial, served, sample };
    const routes = [
      ...Object.values(ended).map(({ runId }) => `/audits/${runId}`),
      ...TABLES.map((table) => `/audits/${after.runId}/${table}`),
      `/audits/${after.runId}/settings`,
      `/audits/${after.runId}/alerts`,
      `/audits/${after.runId}/search?q=shop`,
      `/audits/${sample.runId}/records`,
      ...['', '/alerts', '/connectors/teas/entities'].map((part) => `/projects/shop${part}`),
      ...['/projects/parts', '/schedules', '/credits', '/credits/ledger'],
    ];
    const answers = {};
    for (const route of routes) answers[route] = await ask(route);
    const ids = Object.entries(ended).map(([name, { runId }]) => [name, runId]);
    return { key, runs: { ...Object.fromEntries(ids), ...unfinished }, answers };
  } finally {
    server.kill();
    await once(server, 'exit');
  }
}

export async function writeDataFolder(archive) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'legwork-'));
  const shop = await serveShop();
  try {
    fs.writeFileSync(path.join(folder, 'written.json'), JSON.stringify(await fill(folder, shop)));
    const options = ['--owner=0', '--group=0', '--exclude=data/mail', '-C', folder];
    execFileSync('tar', ['-czf', archive, ...options, 'written.json', 'data']);
  } finally {
    shop.close();
    fs.rmSync(folder, { recursive: true });
  }
}
