import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { openLocalPlatform } from '../../lib/platform/local/platform.js';
import { createOrJoinProject, readProject, runIdsOf } from '../../lib/service/projects/projects.js';
import { indexRun } from '../../lib/service/run-index.js';
import { auditWithCommand, legwork } from '../support/command.js';
import { flatSite, page, sitemap } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';
import { folderWith, pagesAsked } from '../support/workplace.js';

const asJson = async (args, options) =>
  JSON.parse((await legwork([...args, '--json'], options)).stdout);

test('a project keeps its first settings, and later ones only with --save', async () => {
  const site = await serveSite(flatSite(3));
  const cwd = scratchDir();
  const runIds = [];
  const run = async (...args) => {
    const { summary } = await auditWithCommand(['--project', 'shop', ...args], { cwd });
    runIds.unshift(summary.runId);
    return pagesAsked(site);
  };
  expect(await run(site.origin, '--exclude', '/p0')).toEqual(['/', '/p1', '/p2']);
  expect(await run('--exclude', '/p1')).toEqual(['/', '/p2']);
  expect(await run('--exclude', '/p2', '--save')).toEqual(['/', '/p1']);

  const project = await asJson(['projects', 'shop'], { cwd });
  expect(project.settings).toEqual({
    startUrls: [site.origin],
    exclude: ['/p0', '/p2'],
    speed: 'max',
  });
  expect(project.runs.map(({ runId }) => runId)).toEqual(runIds);
  expect((await legwork(['projects'], { cwd })).stdout).toContain(`shop: ${site.origin}, 3 runs`);
  expect(await legwork(['audit', '--project', 'shpo'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('The nearest is "shop"'),
  });
});

test("a project's list is read again for each run, from any folder", async () => {
  const site = await serveSite(flatSite(2));
  const cwd = folderWith({ 'urls.txt': `${site.origin}/p0` });
  await auditWithCommand(['--project', 'a', '--list', 'urls.txt'], { cwd });
  fs.writeFileSync(path.join(cwd, 'urls.txt'), `${site.origin}/p1`);
  await auditWithCommand(['--project', 'a', '--data', path.join(cwd, 'data')]);
  expect(pagesAsked(site)).toEqual(['/p0', '/p1']);
});

test('--trust-lastmod builds on the last run that got pages', async () => {
  const site = await serveSite(flatSite(1));
  const map = sitemap([`${site.origin}/p0`]);
  map.body = map.body.replace('</loc>', '</loc><lastmod>2020-01-01</lastmod>');
  Object.assign(site.routes, { '/sitemap.xml': map, '/locked': { status: 401 } });
  const cwd = scratchDir();
  await auditWithCommand([site.origin, '--project', 'a', '--trust-lastmod'], { cwd });
  const failed = await auditWithCommand([`${site.origin}/locked`, '--project', 'a'], { cwd });
  expect(failed.summary.state).toBe('failed');

  site.requests.length = 0;
  const { stdout } = await auditWithCommand(['--project', 'a'], { cwd });
  expect(pagesAsked(site)).toEqual(['/']);
  expect(stdout).toContain('1 page came from the last run, not re-checked');
});

test('runs that join a project at once are all kept, and one of them names its settings', async () => {
  const platform = openLocalPlatform(scratchDir());
  const join = async (runId, speed) => {
    const project = await createOrJoinProject(platform, 'us', { name: 'a', settings: { speed } });
    const run = { runId, createdAt: speed, account: 'us', project: 'a', projectId: project.id };
    await indexRun(platform.records, run);
    return project;
  };
  const joined = await Promise.all([join('one', 1), join('two', 2), join('three', 3)]);
  const project = await readProject(platform, 'us', 'a');
  const runIds = [];
  for await (const runId of runIdsOf(platform, project)) runIds.push(runId);
  platform.close();
  expect(runIds).toEqual(['three', 'two', 'one']);
  const { id, settings } = project;
  expect(joined).toMatchObject(Array(3).fill({ id, settings }));
  expect([1, 2, 3]).toContain(settings.speed);
});

test("the installation's exclusions add to those of every run, until they are replaced", async () => {
  const other = await serveSite(flatSite(3));
  const site = await serveSite({ '/': page([0, 1, 2].map((n) => `${other.origin}/p${n}`)) });
  const cwd = folderWith({
    'all.yaml': 'excludedExternalPaths: [/p0]',
    'run.yaml': 'excludedExternalPaths: [/p1]',
    'wrong.yaml': 'speed: 1',
    'none.json': '{}',
  });
  await legwork(['installation', '--config', 'all.yaml'], { cwd });
  expect((await legwork(['installation', '--config', 'wrong.yaml'], { cwd })).code).toBe(2);
  await auditWithCommand([site.origin, '--config', 'run.yaml'], { cwd });
  expect(pagesAsked(other)).toEqual(['/p2']);

  expect(await asJson(['installation', '--config', 'none.json'], { cwd })).toMatchObject({
    excludedExternalHosts: [],
    excludedExternalPaths: [],
    proxy: null,
  });
});
