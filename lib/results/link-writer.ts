import type { LinkRow, PageRow } from '../audit/rows.js';
import type { BulkLoad } from '../sqlite/bulk-load.js';
import { LinkOrder } from './link-order.js';

/** Stores links as pairs of URL ids. What is true of a target is kept once, with its URL. */
export class LinkWriter {
  readonly #ids = new Map<string, number>();
  // Both by id.
  readonly #internal: boolean[] = [true];
  readonly #status: (number | null)[] = [null];

  /** Pages come first, so that their ids are in crawl order. */
  addPage({ url, status }: PageRow): void {
    this.#status[this.#idOf(url)] = status;
  }

  write(into: BulkLoad, links: Iterable<LinkRow>): void {
    const order = new LinkOrder();
    into.table('link_ids', (rows) => {
      let source: string | undefined;
      let sourceId = 0;
      for (const link of links) {
        if (link.source !== source) sourceId = this.#idOf((source = link.source));
        const targetId = this.#idOf(link.target);
        this.#internal[targetId] = link.internal;
        this.#status[targetId] = link.status;
        order.add(sourceId, targetId);
        rows.number(sourceId);
        rows.number(targetId);
        rows.text(link.text);
        rows.text(link.rel);
        rows.text(link.region);
        rows.endRow();
      }
    });
    into.index('links_by_source', (entries) => order.bySource(entries));
    into.index('links_by_target', (entries) => order.byTarget(entries, this.#ids.size));
    into.table('urls', (rows) => {
      this.#ids.forEach((id, url) => {
        rows.text(url);
        rows.number(this.#internal[id] ? 1 : 0);
        const status = this.#status[id] ?? null;
        if (status === null) rows.null();
        else rows.number(status);
        rows.endRow();
      });
    });
  }

  #idOf(url: string): number {
    let id = this.#ids.get(url);
    if (id === undefined) {
      id = this.#ids.size + 1;
      this.#ids.set(url, id);
      this.#internal.push(true);
      this.#status.push(null);
    }
    return id;
  }
}
