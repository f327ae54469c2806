import { randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { S3Client } from '@aws-sdk/client-s3';
import { describe, expect, jest, test } from '@jest/globals';
import { S3Blobs } from '../../lib/platform/aws/blobs.js';
import { InvocationMeter } from '../../lib/platform/aws/meter.js';
import { AwsDeployment } from '../../lib/platform/aws/platform.js';
import { RemoteDatabases } from '../../lib/platform/aws/remote/databases.js';
import { Database } from '../../lib/sqlite/database.js';
import { brokenOff, jsonReply, LOST } from '../aws/harness/proxy.js';
import { scratchDir } from '../support/scratch.js';
import { serviceTests } from './aws-services.js';
import { platformContract } from './contract.js';
import { Bucket, emulatedAws, TableName } from './emulated-aws.js';
import { serveRanges } from './range-server.js';

const aws = emulatedAws();

// The waits between retries are random shares of a growing span.
jest.spyOn(Math, 'random').mockReturnValue(0.01);

const callsTo = (name) => aws.proxy.calls.filter(({ operation }) => operation === name);
const newRecord = (fields = {}) => ({
  collection: randomUUID(),
  id: 'a',
  revision: 1,
  body: '{}',
  active: true,
  ...fields,
});
const largeBody = () => JSON.stringify(randomBytes(300_000).toString('hex'));

/** Has `fault` answer the next calls of one operation. */
function onNext(name, times, fault) {
  let left = times;
  aws.proxy.intercept = (call, pass) =>
    call.operation === name && left-- > 0 ? fault(pass, call.input) : undefined;
}
const loseReply = (pass) => pass().then(() => LOST);

async function spilledBodiesOf({ collection }) {
  const { Contents = [] } = await aws.s3.listObjectsV2({ Bucket, Prefix: `records/${collection}` });
  return Contents;
}

async function writeActive(records, count) {
  const { collection } = newRecord();
  const ids = Array.from({ length: count }, (_, index) => String(index).padStart(3, '0'));
  const written = ids.map((id) => newRecord({ collection, id }));
  await Promise.all(written.map((record) => records.write(record)));
  return { collection, written };
}

describe('the AWS platform', () =>
  platformContract(() => ({
    ...aws.open(),
    async receiveAll() {
      const replies = await Promise.all(
        aws.queueUrls.map((QueueUrl) =>
          aws.sqs.receiveMessage({ QueueUrl, MaxNumberOfMessages: 10 }),
        ),
      );
      const bodies = replies.flatMap(({ Messages }) => Messages.map(({ Body }) => Body));
      return bodies.map((body) => JSON.parse(body)).map(({ runId, step }) => ({ runId, step }));
    },
  })));

serviceTests(aws);

describe('the list of active records', () => {
  test('spans the pages of a query, and batches of 100 keys', async () => {
    const { records } = aws.open();
    const { collection, written } = await writeActive(records, 130);
    onNext('Query', Infinity, (pass, input) => pass({ ...input, Limit: 50 }));
    expect(await records.listActive(collection)).toEqual(written);
    expect(callsTo('Query')).toHaveLength(3);
    expect(callsTo('BatchGetItem')).toHaveLength(2);
  });

  test('asks again for keys that were left unprocessed', async () => {
    const { records } = aws.open();
    const { collection, written } = await writeActive(records, 12);
    onNext('BatchGetItem', 10, async (pass, { RequestItems }) => {
      const [first, ...Keys] = RequestItems[TableName].Keys;
      const { body } = await pass({ RequestItems: { [TableName]: { Keys: [first] } } });
      return jsonReply({ ...JSON.parse(body), UnprocessedKeys: { [TableName]: { Keys } } });
    });
    expect(await records.listActive(collection)).toEqual(written);
    expect(callsTo('BatchGetItem')).toHaveLength(11);
  });

  test('fails, rather than comes short, when keys stay unprocessed', async () => {
    const { records } = aws.open();
    const { collection } = await writeActive(records, 2);
    onNext('BatchGetItem', Infinity, (_pass, { RequestItems }) =>
      jsonReply({ Responses: {}, UnprocessedKeys: RequestItems }),
    );
    await expect(records.listActive(collection)).rejects.toThrow('keeps leaving keys unread');
  });

  test('takes nothing from a stale index but where to look', async () => {
    const { records } = aws.open();
    const { collection, written } = await writeActive(records, 3);
    let stale;
    onNext('Query', 2, async (pass) => (stale ??= await pass()));
    await records.listActive(collection);

    const changed = { ...written[0], revision: 2, body: '"newer"' };
    await records.write(changed);
    await records.write({ ...written[1], revision: 2, active: false });
    await aws.dynamodb.deleteItem({
      TableName,
      Key: { collection: { S: collection }, id: { S: written[2].id } },
    });
    expect(await records.listActive(collection)).toEqual([changed]);
  });
});

// The emulator is always consistent, so only the request can show this.
test('every read of an item asks for strong consistency', async () => {
  const { records } = aws.open();
  const { collection, written } = await writeActive(records, 1);
  await records.read(written[0]);
  await records.listActive(collection);
  expect(callsTo('GetItem')[0].input.ConsistentRead).toBe(true);
  expect(callsTo('BatchGetItem')[0].input.RequestItems[TableName].ConsistentRead).toBe(true);
});

describe('throttling is waited out', () => {
  const refusal = (type) => () => jsonReply({ __type: type, message: 'Rate exceeded' }, 400);

  test.each(['ProvisionedThroughputExceededException', 'ThrottlingException'])(
    'on DynamoDB: %s',
    async (type) => {
      const { records } = aws.open();
      const record = newRecord();
      // More than the SDK's default of three attempts would bear.
      onNext('PutItem', 3, refusal(`com.amazonaws.dynamodb.v20120810#${type}`));
      expect(await records.write(record)).toBe(true);
      expect(await records.read(record)).toEqual(record);
    },
  );

  test('and leaves no doubt that a late write has lost', async () => {
    const { records } = aws.open();
    const record = newRecord();
    for (const revision of [1, 2]) await records.write({ ...record, revision });
    onNext('PutItem', 1, refusal('com.amazonaws.dynamodb.v20120810#ThrottlingException'));
    expect(await records.write(record)).toBe(false);
  });

  test('on S3', async () => {
    const { blobs } = aws.open();
    const body = '<Error><Code>SlowDown</Code></Error>';
    onNext('PutObject', 1, () => ({ status: 503, headers: {}, body }));
    await blobs.put('throttled', Buffer.from('kept'));
    expect(String(await blobs.get('throttled'))).toBe('kept');
  });

  test('on SQS', async () => {
    onNext('SendMessage', 1, refusal('com.amazonaws.sqs#RequestThrottled'));
    await aws.open().queue.send({ runId: 'throttled', step: 'leg' });
    const { Messages } = await aws.sqs.receiveMessage({ QueueUrl: aws.queueUrls[0] });
    expect(JSON.parse(Messages[0].Body).runId).toBe('throttled');
  });
});

describe('a write whose reply is lost', () => {
  test.each([
    ['small', '{}'],
    ['large', largeBody()],
  ])('knows that it has won (%s body)', async (_size, body) => {
    const { records } = aws.open();
    const record = newRecord({ body });
    for (const revision of [1, 2]) {
      onNext('PutItem', 1, loseReply);
      expect(await records.write({ ...record, revision })).toBe(true);
      expect(await records.read(record)).toEqual({ ...record, revision });
    }
    expect(callsTo('PutItem')).toHaveLength(4);
  });

  test('knows that it has lost', async () => {
    const { records } = aws.open();
    const record = newRecord();
    await records.write(record);
    onNext('PutItem', 1, loseReply);
    expect(await records.write({ ...record, body: '"late"' })).toBe(false);
  });

  test('does not claim to have lost when another has built on it', async () => {
    const { records } = aws.open();
    const record = newRecord();
    onNext('PutItem', 1, async (pass) => {
      await pass();
      await records.write({ ...record, revision: 2 });
      return LOST;
    });
    await expect(records.write(record)).rejects.toThrow('may have been stored');
  });
});

describe('a body over the item limit of 400 KB', () => {
  test('leaves no blob behind when it is replaced or loses', async () => {
    const { records } = aws.open();
    const record = newRecord({ body: largeBody() });
    const second = { ...record, revision: 2, body: largeBody() };
    await records.write(record);
    await records.write(second);
    expect(await records.write({ ...second, body: largeBody() })).toBe(false);
    expect(await records.listActive(record.collection)).toEqual([second]);
    expect(await spilledBodiesOf(record)).toHaveLength(1);
    await records.write({ ...record, revision: 3, body: '{}' });
    expect(await spilledBodiesOf(record)).toEqual([]);
  });

  test('is read anew when it is replaced between the item and the blob', async () => {
    const { records } = aws.open();
    const record = newRecord({ body: largeBody() });
    const second = { ...record, revision: 2, body: largeBody() };
    await records.write(record);
    onNext('GetObject', 1, (pass) => records.write(second).then(() => pass()));
    expect(await records.read(record)).toEqual(second);
  });

  test('is named when it is missing for good', async () => {
    const { records, blobs } = aws.open();
    const record = newRecord({ body: largeBody() });
    await records.write(record);
    const [{ Key }] = await spilledBodiesOf(record);
    await blobs.remove(Key);
    await expect(records.read(record)).rejects.toThrow(`${Key} is missing`);
  });
});

describe('blobs', () => {
  const breakOff = (pass) => pass().then(brokenOff);

  test('are downloaded again when a download breaks off', async () => {
    const { blobs } = aws.open();
    const bytes = randomBytes(500_000);
    await blobs.put('fragile', bytes);
    onNext('GetObject', 2, breakOff);
    expect(bytes.equals(await blobs.get('fragile'))).toBe(true);
    onNext('GetObject', 2, breakOff);
    expect(bytes.equals(fs.readFileSync(await blobs.readablePath('fragile')))).toBe(true);
    onNext('GetObject', Infinity, breakOff);
    await expect(blobs.get('fragile')).rejects.toThrow('aborted');
  });

  test('go up in parts when they are large, also when a part must be sent again', async () => {
    const bytes = randomBytes(17 * 2 ** 20);
    onNext('UploadPart', 1, () => LOST);
    await aws.open().blobs.putFile('large.csv', (path) => fs.writeFileSync(path, bytes));
    expect(callsTo('UploadPart').filter(({ status }) => status === 200)).toHaveLength(3);
    const { Body, ContentType } = await aws.s3.getObject({ Bucket, Key: 'large.csv' });
    expect(bytes.equals(await Body.transformToByteArray())).toBe(true);
    expect(ContentType).toBe('text/csv; charset=utf-8');
  });

  test('that are large databases answer from a few ranges, until the time is up', async () => {
    const key = 'results/large/a.sqlite';
    const file = `${scratchDir()}/a.sqlite`;
    const written = Database.open(file);
    written.exec(`
        CREATE TABLE t (id INTEGER PRIMARY KEY, text TEXT);
        WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 2000)
        INSERT INTO t SELECT i, printf('%d%.1000c', i, 'x') FROM n`);
    written.close();
    const { endpoint, close } = await serveRanges(file);
    const s3 = new S3Client({ endpoint, forcePathStyle: true });
    const remote = new RemoteDatabases(0, 100_000);
    const meter = new InvocationMeter({ memoryMb: 1024, isFromQueue: false });
    async function textAt(id, deadline = Infinity) {
      const blobs = new S3Blobs(s3, Bucket, meter, { remote, deadline });
      const database = Database.openImmutable(await blobs.readableDatabase(key));
      try {
        return database.all('SELECT substr(text, 1, 5) AS text FROM t WHERE id = ?', [id])[0].text;
      } finally {
        database.close();
        blobs.dropLocalFiles();
      }
    }
    expect([await textAt(1900), await textAt(1900)]).toEqual(['1900x', '1900x']);
    // One for its size, one for the file's start, and one for each level below that.
    expect(meter.read().s3Reads).toBeLessThanOrEqual(4);
    await expect(textAt(700, Date.now())).rejects.toThrow('not enough time');
    fs.rmSync(file);
    await expect(textAt(700)).rejects.toThrow('is missing');
    s3.destroy();
    await close();
  });

  test('are not taken for absent when access is denied', async () => {
    const body = '<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>';
    onNext('GetObject', 1, () => ({ status: 403, headers: {}, body }));
    await expect(aws.open().blobs.get('barred')).rejects.toThrow('Access Denied');
  });
});

test('an invocation is gone once its deadline has passed', () => {
  const { processes } = aws.open();
  expect(processes.isGone(aws.open(Date.now() - 1).processes.self)).toBe(true);
  expect(processes.isGone(aws.open(Date.now() + 900_000).processes.self)).toBe(false);
});

test('a missing environment variable is named', () => {
  expect(() => new AwsDeployment({ LEGWORK_LIMITS: '{}' })).toThrow('LEGWORK_BUCKET is not set');
});
