import fs from 'node:fs';
import path from 'node:path';

export class MemoryRecords {
  stored = new Map();

  async read({ collection, id }) {
    return this.stored.get(`${collection}/${id}`) ?? null;
  }

  async write(record) {
    const key = `${record.collection}/${record.id}`;
    if ((this.stored.get(key)?.revision ?? 0) !== record.revision - 1) return false;
    this.stored.set(key, record);
    return true;
  }

  async list(collection, { after, limit, descending = false }) {
    const sign = descending ? -1 : 1;
    const compare = (one, other) => sign * (Number(one > other) - Number(one < other));
    return [...this.stored.values()]
      .filter((r) => r.collection === collection && (!after || compare(r.id, after) > 0))
      .sort((a, b) => compare(a.id, b.id))
      .slice(0, limit);
  }

  async remove({ collection, id }) {
    this.stored.delete(`${collection}/${id}`);
  }

  async listActive(collection) {
    const records = [...this.stored.values()].filter(
      (r) => r.active && r.collection === collection,
    );
    return records.sort((a, b) => a.id.localeCompare(b.id));
  }
}

/** Synchronous underneath, so that virtual time cannot run ahead of it. */
export class MemoryBlobs {
  stored = new Map();
  overwrites = 0;

  constructor(scratchDir) {
    this.scratchDir = scratchDir;
  }

  async put(key, bytes) {
    // A repeated analysis stores its statuses again, which is harmless while they are the same.
    if (this.stored.get(key)?.equals(bytes) === false) this.overwrites += 1;
    this.stored.set(key, Buffer.from(bytes));
  }

  async get(key) {
    return this.stored.get(key) ?? null;
  }

  async remove(key) {
    this.stored.delete(key);
  }

  async list(prefix) {
    return [...this.stored.keys()].filter((key) => key.startsWith(prefix)).sort();
  }

  async removeAll(prefix) {
    for (const key of this.stored.keys()) if (key.startsWith(prefix)) this.stored.delete(key);
  }

  async putFile(key, write) {
    const file = this.#newPath();
    write(file);
    await this.put(key, fs.readFileSync(file));
    fs.rmSync(file);
  }

  async putStream(key, chunks) {
    const copies = [];
    for await (const chunk of chunks) copies.push(Buffer.from(chunk));
    await this.put(key, Buffer.concat(copies));
  }

  async readablePath(key) {
    if (!this.stored.has(key)) return null;
    const file = this.#newPath();
    fs.writeFileSync(file, this.stored.get(key));
    return file;
  }

  #newPath() {
    return path.join(this.scratchDir, crypto.randomUUID());
  }
}
