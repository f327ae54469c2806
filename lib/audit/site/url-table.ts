import { createHash } from 'node:crypto';
import { urlKey } from '../../scope/url.js';

/**
 * Gives equal URLs one integer id and one spelling. The ids of URLs met in pages depend on the
 * order in which the pages arrive, so nothing that is reported may be sorted by them.
 */
export class UrlTable {
  readonly #ids = new Map<string, number>();
  readonly #urls: string[] = [];
  #listed = 0;
  #lastFound = 0;

  /** The listed URLs get the first ids, in order, and keep their spelling. */
  constructor(listed: Iterable<string>) {
    for (const url of listed) {
      const key = urlKey(url);
      if (!this.#ids.has(key)) this.#ids.set(key, this.#urls.push(url) - 1);
    }
    this.#listed = this.size;
  }

  get size(): number {
    return this.#urls.length;
  }

  /** Interning them in this order gives them the same ids again. */
  unlisted(): string[] {
    return this.#urls.slice(this.#listed);
  }

  /** Equal for tables that give the same ids to the same URLs. */
  digest(): string {
    const hash = createHash('sha256');
    for (const url of this.#urls) hash.update(`${url}\n`);
    return hash.digest('base64');
  }

  intern(url: string): number {
    const key = urlKey(url);
    const id = this.#ids.get(key);
    if (id === undefined) {
      this.#ids.set(key, this.size);
      return this.#urls.push(url) - 1;
    }
    // The least spelling wins, not the first, which would depend on the order of arrival.
    if (id >= this.#listed && url < this.url(id)) this.#urls[id] = url;
    return id;
  }

  find(url: string): number | undefined {
    // Checks go through the pages in order, and in a large table a look-up misses the CPU's caches.
    if (this.#urls[this.#lastFound] === url) return this.#lastFound;
    const next = this.#lastFound + 1;
    const id = this.#urls[next] === url ? next : this.#ids.get(urlKey(url));
    this.#lastFound = id ?? this.#lastFound;
    return id;
  }

  findKey(key: string): number | undefined {
    return this.#ids.get(key);
  }

  /** The same text, and where the table has it, the same string: a copy would take memory. */
  asHeld(url: string): string {
    const held = this.#urls[this.find(url) ?? this.size];
    return held === url ? held : url;
  }

  url(id: number): string {
    return this.#urls[id] ?? '';
  }
}

export function isSameUrl(one: string, other: string): boolean {
  return one === other || urlKey(one) === urlKey(other);
}
