import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { beforeAll, expect, test } from '@jest/globals';
import ts from 'typescript';
import { startProcess } from '../support/command.js';
import { scratchRoot } from '../support/scratch.js';
import { serveSite } from '../support/site.js';
import { folderWith } from '../support/workplace.js';
import { loopbackAws } from './assembly.js';

// A copy outside the project, where a package that a bundle lacks cannot be found.
const assetOf = (name) => path.join(scratchRoot(), name.toLowerCase());
beforeAll(() => fs.cpSync('dist/lambda/start', assetOf('Start'), { recursive: true }));

const sourceOf = (name) => fs.readFileSync(`dist/lambda/${name.toLowerCase()}/index.mjs`, 'utf8');

async function runInAsset(name, script, origin) {
  const env = {
    ...loopbackAws(origin),
    LEGWORK_TABLE: 'table',
    LEGWORK_BUCKET: 'bucket',
    LEGWORK_LEG_QUEUE: `${origin}/legs`,
    LEGWORK_ANALYSIS_QUEUE: `${origin}/analyses`,
    LEGWORK_LIMITS: '{"allowPrivate":true}',
  };
  const source = `import { handler } from './index.mjs'; console.log(JSON.stringify(${script}));`;
  const args = ['--input-type=module', '-e', source];
  const ran = await startProcess(process.execPath, args, { cwd: assetOf(name), env }).done;
  if (ran.code !== 0) throw new Error(ran.stderr.slice(-2000));
  return JSON.parse(ran.stdout.trim().split('\n').at(-1));
}

function start(event, origin) {
  const context = '{ memoryLimitInMB: "1024", getRemainingTimeInMillis: () => 300000 }';
  return runInAsset('Start', `await handler(${JSON.stringify(event)}, ${context})`, origin);
}

// A cold start reads the whole of its bundle.
test.each([
  ['Start', 7],
  ['Leg', 7],
  ['Worker', 7],
  ['Render', 10],
  ['Analysis', 10],
  ['Sweep', 8],
  ['Api', 12],
  ['Conduct', 8],
  ['Admin', 2],
  ['Archive', 2],
])('the %s bundle is under %d MB', (name, megabytes) => {
  expect(sourceOf(name).length).toBeLessThan(megabytes * 1e6);
});

test('the SQLite that reads large results starts from what lies beside a bundle', async () => {
  fs.cpSync('dist/lambda/api/node_modules', `${assetOf('Start')}/node_modules`, {
    recursive: true,
  });
  const sqlite = "(await (await import('@sqlite.org/sqlite-wasm')).default())";
  const script = `new ${sqlite}.oo1.DB().selectValue('SELECT 6 * 7')`;
  expect(await runInAsset('Start', script, (await serveSite({})).origin)).toBe(42);
});

test('only the render function holds browser code', () => {
  const drivesBrowser = (name) => sourceOf(name).includes('Page.navigate');
  expect(['Start', 'Leg', 'Api', 'Render'].filter(drivesBrowser)).toEqual(['Render']);
});

test("a bundle still has zod's messages", async () => {
  const { origin } = await serveSite({});
  expect((await start({ extend: '' }, origin)).error).toContain('Too small');
});

test("a bundle writes a link's query in the page's legacy encoding", async () => {
  const headers = { 'content-type': 'text/html; charset=windows-1251' };
  const site = await serveSite({ '/': { headers, body: '<a href="/?q=&#x44f;">ya</a>' } });
  const journals = [];
  const acceptAnything = (request, response) =>
    void buffer(request).then((body) => {
      if (request.method === 'PUT') journals.push(gunzipSync(body).toString());
      const md5 = (text) => createHash('md5').update(text).digest('hex');
      const sent = request.method === 'POST' ? JSON.parse(body).MessageBody : undefined;
      response.end(
        request.method === 'PUT' ? '' : JSON.stringify({ MD5OfMessageBody: sent && md5(sent) }),
      );
    });
  const aws = await serveSite(new Proxy({}, { get: () => acceptAnything }));
  expect(await start({ startUrls: [site.origin] }, aws.origin)).toMatchObject({ state: 'queued' });
  // U+044F is the byte FF in windows-1251.
  expect(journals.join()).toContain('/?q=%FF');
});

test('the script that the report inlines needs nothing from the bundle around it', async () => {
  const bundle = ts.createSourceFile('index.mjs', sourceOf('Analysis'), ts.ScriptTarget.Latest);
  const inlined = bundle.statements.find(({ name }) => name?.text === 'enhancePageTable');
  const config = { env: { browser: true }, rules: { 'no-undef': 'error' } };
  const cwd = folderWith({
    'inlined.js': inlined.getText(bundle),
    '.oxlintrc.json': JSON.stringify(config),
  });
  const oxlint = path.resolve('node_modules', '.bin', 'oxlint');
  expect(await startProcess(oxlint, ['--quiet', 'inlined.js'], { cwd }).done).toMatchObject({
    code: 0,
  });
});

test("the package carries the bundled packages' licences, and no binary", () => {
  expect(fs.readFileSync('dist/lambda/LICENCES.txt', 'utf8')).toMatch(
    /^@aws-sdk\/client-s3 \S+ \(Apache-2\.0\)$/m,
  );
  const files = fs.readdirSync('dist', { recursive: true });
  expect(files.filter((name) => name.endsWith('.node'))).toEqual([]);
});
