// Each file in access-cases/ maps operation ids to one case or several:
//   request(theirs, own)  the request, aimed at what is in `theirs`
//   writes                a read-only key is refused
//   strangerGets          the status for another account (default: 404)
//   projectKeyGets        the status for another project's key (default: the stranger's)
//   operatorOnly          the owner is refused too, and the operator's key gets in
//   order                 the owner's requests that destroy something go last
// A file may also export `prepare(ask, made)`, whose fields join `theirs` and `own`.
import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { serveDemoShop } from '../../lib/cli/demo-shop/server.js';
import { renewOperatorKey } from '../../lib/service/accounts/keys.js';
import { audited, clientOf, ended, serveApi } from '../support/api.js';
import { operationsOf, replyCheckerFor } from './described.js';

const files = await Promise.all(
  fs.readdirSync('test/api/access-cases').map((name) => import(`./access-cases/${name}`)),
);
const byOperation = Object.assign({}, ...files.map((file) => file.default));
const CASES = Object.entries(byOperation)
  .flatMap(([id, cases]) => [cases].flat().map((each) => ({ id, order: 0, ...each })))
  .sort((one, other) => one.order - other.order);

let server, shop, document, check, theirs, stranger, neighbour, readOnly, untouched;
const askWith = (key) => clientOf(server.url, key, check);

async function furnish(account, project) {
  const ask = askWith(await server.keyFor({ account }));
  const { origin } = shop;
  const settings = { startUrls: [origin], maxPages: 2, resources: false, purpose: 'content' };
  const audit = await audited(ask, { project, ...settings });
  const { runId, projectId } = audit;
  const { listId } = (await ask('POST /v1/lists', `${origin}/`)).body;
  const key = (await ask('POST /v1/keys', { name: `Holder of ${project}`, project })).body;
  const made = { project, projectId, runId, listId, keyId: key.id };
  for (const { prepare } of files) Object.assign(made, await prepare?.(ask, { ...made, origin }));
  return { ...made, marks: Object.values(made), origin, ask, askInProject: askWith(key.token) };
}

async function stateOf({ ask, runId, projectId }) {
  const paths = [
    `audits/${runId}`,
    `audits?project=${projectId}`,
    `projects/${projectId}`,
    'schedules',
    'keys',
  ];
  return Promise.all(paths.map(async (path) => (await ask(`GET /v1/${path}`)).body));
}

async function expectKeptOut(ask, request, status) {
  const reply = await ask(...request);
  expect([reply.status, reply.text]).toEqual([status, reply.text]);
  const unknown = theirs.marks.filter((mark) => !JSON.stringify(request).includes(mark));
  expect(unknown.filter((mark) => reply.text.includes(mark))).toEqual([]);
}

beforeAll(async () => {
  [server, shop] = await Promise.all([serveApi({ rateLimit: 100_000 }), serveDemoShop()]);
  document = (await clientOf(server.url)('GET /v1/openapi.json')).body;
  check = replyCheckerFor(document);
  [theirs, neighbour, stranger] = await Promise.all([
    furnish('acme', 'secret-launch'),
    furnish('acme', 'blog'),
    furnish('other', 'shop'),
  ]);
  readOnly = askWith(await server.keyFor({ account: 'acme', readOnly: true }));
  untouched = await stateOf(theirs);
});
afterAll(() => Promise.all([server.close(), shop.close()]));

test('every operation in the document has a case', () => {
  const ids = operationsOf(document).map(({ operationId }) => operationId);
  expect(Object.keys(byOperation).sort()).toEqual(ids.sort());
});

test.each(CASES)('$id keeps out whoever it must', async (each) => {
  const { request, writes = false, strangerGets = 404, projectKeyGets = strangerGets } = each;
  await expectKeptOut(askWith(undefined), request(theirs, theirs), 401);
  await expectKeptOut(stranger.ask, request(theirs, stranger), strangerGets);
  await expectKeptOut(neighbour.askInProject, request(theirs, neighbour), projectKeyGets);
  if (writes) await expectKeptOut(readOnly, request(theirs, theirs), 403);
  else expect((await readOnly(...request(theirs, theirs))).status).toBe(200);
  const [line] = request(theirs, theirs);
  if (!line.startsWith('GET ')) expect(await stateOf(theirs)).toEqual(untouched);
});

test('a project key works in its own project, and makes no wider key', async () => {
  const { askInProject: ask, projectId, runId } = neighbour;
  const { items } = (await ask('GET /v1/audits')).body;
  expect(items).toMatchObject(
    [neighbour.recheckId, neighbour.indexabilityId, runId].map((id) => ({ runId: id })),
  );
  expect((await ask('POST /v1/keys', { name: 'Child' })).body.projectId).toBe(projectId);
  expect(await audited(ask, {})).toMatchObject({ projectId, pagesCrawled: 2 });
});

test("an idempotency key of one account is nothing to another's", async () => {
  const body = { startUrls: [shop.origin], maxPages: 1, external: false, resources: false };
  const start = ({ ask }) => ask('POST /v1/audits', body, { 'Idempotency-Key': 'same' });
  const [one, other] = [await start(theirs), await start(stranger)];
  expect(other.body.runId).not.toBe(one.body.runId);
});

// Were a case's request wrong, everyone would be kept out, and the tests above would prove nothing.
test.each(CASES)('$id lets the owner in', async ({ request, operatorOnly }) => {
  if (operatorOnly) await expectKeptOut(theirs.ask, request(theirs, theirs), 403);
  const ask = operatorOnly ? askWith(await renewOperatorKey(server.service.platform)) : theirs.ask;
  const { status, text } = await ask(...request(theirs, theirs));
  expect(`${status} ${text}`).toMatch(/^(?:2\d\d|409) /);
  if (status === 202) await ended(theirs.ask, JSON.parse(text).runId);
  expect(server.faults).toEqual([]);
});
