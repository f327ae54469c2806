import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { systemNetwork } from '../../lib/fetch/network.js';
import { clientOf, ended, serveApi } from '../support/api.js';
import { legwork } from '../support/command.js';
import { scratchDir } from '../support/scratch.js';
import { LOGIN, ORIGIN, serveShop, TEAS } from './shop.mjs';

const FOLDERS = path.resolve('test', 'compat', 'data');
/** The home page, the teas, a redirect and a broken link. */
const PAGES = TEAS.length + 3;

// The server looks up a start URL's name, which here only the shop's proxy knows.
jest.spyOn(systemNetwork, 'resolve').mockRejectedValue(new Error('No such name.'));

describe.each(fs.readdirSync(FOLDERS))('the data folder %s', (archive) => {
  let shop, server, ask, runs, answers;

  beforeAll(async () => {
    const folder = scratchDir();
    execFileSync('tar', ['-xzf', path.join(FOLDERS, archive), '-C', folder]);
    const written = JSON.parse(fs.readFileSync(path.join(folder, 'written.json'), 'utf8'));
    ({ runs, answers } = written);
    shop = Object.assign(await serveShop(), { isLater: true });
    Object.assign(process.env, shop.env);
    server = await serveApi({ data: path.join(folder, 'data') });
    ask = clientOf(server.url, written.key);
  });
  afterAll(async () => {
    await server.close();
    shop.close();
  });

  async function json(line, body = undefined) {
    const reply = await ask(line.replace(' ', ' /v1'), body);
    expect(reply.status < 300 || reply.text).toBe(true);
    return reply.body;
  }

  test('answers all that its release answered, to the key of then', async () => {
    const present = {};
    for (const route of Object.keys(answers)) present[route] = await json(`GET ${route}`);
    expect(present).toMatchObject(answers);
  });

  test('gives every file of a run', async () => {
    const { items } = await json(`GET /audits/${runs.after}/files`);
    expect(items.map(({ name }) => name)).toContain('report.html');
    for (const { name } of items) await json(`GET /audits/${runs.after}/files/${name}`);
    const { text } = await ask(`GET /v1/audits/${runs.after}/files/pages.ndjson`);
    expect(text.trim().split('\n')).toHaveLength(PAGES);
  });

  test.each(['paused', 'killed'])('its %s run goes on where it stood', async (name) => {
    const asked = [];
    shop.onRequest = (each) => asked.push(each);
    const flags = ['--data', server.data, '--out', scratchDir(), '--json'];
    const { stdout, stderr } = await legwork(['resume', runs[name], ...flags]);
    expect(JSON.parse(stdout || `"${stderr}"`)).toMatchObject({
      state: 'completed',
      pagesCrawled: PAGES,
    });
    expect(asked).toContain(TEAS.at(-1));
    expect(asked).not.toContain(TEAS[0]);
  });

  test('its partial run is taken further', async () => {
    const { runId } = await json(`POST /audits/${runs.partial}/extend`, {});
    expect(await ended(ask, runId)).toMatchObject({ state: 'completed', pagesCrawled: PAGES });
  });

  test('its archived run is restored, compared and judged again', async () => {
    await json(`POST /audits/${runs.archived}/restore`);
    const { items } = await json(`GET /audits/${runs.after}/compare/${runs.archived}`);
    const titleLost = { code: 'TITLE_MISSING', url: ORIGIN + TEAS[0] };
    expect(items).toContainEqual(expect.objectContaining(titleLost));
    await json(`POST /audits/${runs.archived}/analyse`, {});
    expect(await ended(ask, runs.archived)).toMatchObject({ pagesCrawled: PAGES, hasResult: true });
  });

  test("a project's next run has its secret, its baseline and its connector", async () => {
    const logins = new Set();
    shop.onRequest = (_, { authorization }) => logins.add(authorization);
    const { runId } = await json('POST /audits', { project: 'shop' });
    const { changes } = await ended(ask, runId);
    expect([...logins]).toEqual([`Basic ${btoa(`${LOGIN.user}:${LOGIN.password}`)}`]);
    expect(changes).toMatchObject({ before: { runId: runs.after }, indexable: { lost: 0 } });
    await json('POST /projects/shop/connectors/teas/run');
    let entities;
    do entities = await json('GET /projects/shop/connectors/teas/entities');
    while (entities.number === 1 && (await sleep(100, true)));
    expect(entities.items.map(({ change }) => change)).toEqual(TEAS.map(() => 'unchanged'));
  });
});
