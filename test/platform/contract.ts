import fs from 'node:fs';
import { describe, expect, test } from '@jest/globals';

/** What every platform must do. `open` gives { records, blobs }, and `receiveAll` for the queue. */
export function platformContract(open) {
  const unique = () => crypto.randomUUID();
  const recordIn = (collection, fields = {}) => ({
    collection,
    id: 'a',
    revision: 1,
    body: '{}',
    active: true,
    ...fields,
  });

  describe('records', () => {
    test('come back as written, or as null', async () => {
      const { records } = await open();
      const record = recordIn(unique(), {
        body: JSON.stringify({ text: "茶 ' \u0000 😀" }),
        active: false,
      });
      expect(await records.read(record)).toBeNull();
      expect(await records.write(record)).toBe(true);
      expect(await records.read(record)).toEqual(record);
      expect(await records.read({ ...record, collection: unique() })).toBeNull();
    });

    test('are written only on top of the revision before', async () => {
      const { records } = await open();
      const collection = unique();
      const wins = [];
      for (const revision of [2, 1, 1, 3, 2, 2, 3]) {
        wins.push(await records.write(recordIn(collection, { revision, body: `${wins.length}` })));
      }
      expect(wins).toEqual([false, true, false, false, true, false, true]);
      expect(await records.read(recordIn(collection))).toMatchObject({ revision: 3, body: '6' });
    });

    test('have one winner in a race', async () => {
      const { records } = await open();
      const collection = unique();
      for (const revision of [1, 2]) {
        const bodies = Array.from({ length: 10 }, unique);
        const wins = await Promise.all(
          bodies.map((body) => records.write(recordIn(collection, { revision, body }))),
        );
        expect(wins.filter(Boolean)).toHaveLength(1);
        expect((await records.read(recordIn(collection))).body).toBe(bodies[wins.indexOf(true)]);
      }
    });

    test('may be larger than a megabyte', async () => {
      const { records } = await open();
      const record = recordIn(unique(), {
        body: JSON.stringify(Array.from({ length: 40_000 }, unique)),
      });
      expect(await records.write(record)).toBe(true);
      expect(await records.read(record)).toEqual(record);
    });

    test('are listed in either order from any id, until they are removed', async () => {
      const { records } = await open();
      const collection = unique();
      for (const id of ['c', 'a', 'd', 'b'])
        await records.write(recordIn(collection, { id, active: id === 'a' }));
      await records.remove({ collection, id: 'c' });
      await records.remove({ collection, id: 'c' });
      const ids = async (range) => (await records.list(collection, range)).map(({ id }) => id);
      expect(await ids({ limit: 2 })).toEqual(['a', 'b']);
      expect(await ids({ limit: 9, after: 'a' })).toEqual(['b', 'd']);
      expect(await ids({ limit: 9, after: 'c', descending: true })).toEqual(['b', 'a']);
      expect(await records.write(recordIn(collection, { id: 'c' }))).toBe(true);
    });

    test('are in the index while they are active', async () => {
      const { records } = await open();
      const collection = unique();
      for (const id of ['c', 'a', 'b']) await records.write(recordIn(collection, { id }));
      await records.write(recordIn(collection, { id: 'b', revision: 2, active: false }));
      await records.write(recordIn(unique(), { id: 'elsewhere' }));
      expect(await records.listActive(collection)).toEqual(
        ['a', 'c'].map((id) => recordIn(collection, { id })),
      );
    });
  });

  describe('blobs', () => {
    const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));

    test('come back byte for byte until they are removed', async () => {
      const { blobs } = await open();
      const key = `runs/${unique()}/blob`;
      expect(await blobs.get(key)).toBeNull();
      await blobs.put(key, bytes);
      expect(bytes.equals(await blobs.get(key))).toBe(true);
      await blobs.remove(key);
      await blobs.remove(key);
      expect(await blobs.get(key)).toBeNull();
    });

    test('are removed by prefix, and only under it', async () => {
      const { blobs } = await open();
      const folder = `runs/${unique()}`;
      const under = Array.from({ length: 55 }, (_, index) => `${folder}/deep/${index}`);
      const keys = [...under, `${folder}-beside/blob`];
      await Promise.all(keys.map((key) => blobs.put(key, Buffer.from('abc'))));
      expect(await blobs.list(`${folder}/`)).toEqual(under.toSorted());
      await blobs.removeAll(`${folder}/`);
      expect(await Promise.all(keys.map((key) => blobs.sizeOf(key)))).toEqual([
        ...under.map(() => null),
        3,
      ]);
    });

    test('can be written and read as files', async () => {
      const { blobs } = await open();
      const key = `runs/${unique()}/file`;
      expect(await blobs.readablePath(key)).toBeNull();
      await blobs.putFile(key, (path) => fs.writeFileSync(path, bytes));
      expect(bytes.equals(fs.readFileSync(await blobs.readablePath(key)))).toBe(true);
    });

    test('can be written from chunks that share a buffer, and do not appear when those fail', async () => {
      const { blobs } = await open();
      const key = `runs/${unique()}/stream`;
      function* chunks(texts) {
        const buffer = Buffer.alloc(2);
        for (const text of texts) yield buffer.subarray(0, buffer.write(text));
      }
      await expect(blobs.putStream(key, chunks(['ab', null]))).rejects.toThrow('string');
      expect(await blobs.get(key)).toBeNull();
      await blobs.putStream(key, chunks(['ab', 'c', 'de']));
      expect(String(await blobs.get(key))).toBe('abcde');
    });

    test('do not appear when their writer fails half-way', async () => {
      const { blobs } = await open();
      const key = `runs/${unique()}/half`;
      const failing = (path) => {
        fs.writeFileSync(path, bytes);
        throw new Error('half-way');
      };
      await expect(blobs.putFile(key, failing)).rejects.toThrow('half-way');
      expect(await blobs.get(key)).toBeNull();
    });
  });

  test('the queue delivers each message', async () => {
    const { queue, receiveAll } = await open();
    const runId = unique();
    const messages = ['leg', 'analysis'].map((step) => ({ runId, step }));
    for (const message of messages) await queue.send(message);
    expect(await receiveAll(runId)).toEqual(messages);
  });
}
