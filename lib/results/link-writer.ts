// Links are stored as pairs of URL ids. What is true of a target is kept once, with its URL.
import { forEachLink, type LinkedUrl, type LinkList } from '../audit/link-list.js';
import type { BulkLoad } from '../sqlite/bulk-load.js';
import { LinkOrder } from './link-order.js';

export function loadLinkedUrls(into: BulkLoad, urls: Iterable<LinkedUrl>): void {
  into.table('urls', (rows) => {
    for (const { url, internal, status } of urls) {
      rows.text(url);
      rows.number(internal ? 1 : 0);
      if (status === null) rows.null();
      else rows.number(status);
      rows.endRow();
    }
  });
}

export function loadLinks(into: BulkLoad, links: LinkList): void {
  const order = new LinkOrder();
  into.table('link_ids', (rows) => {
    forEachLink(links, (source, target, text, { rel, region }) => {
      order.add(source, target);
      rows.number(source);
      rows.number(target);
      rows.text(text);
      rows.text(rel);
      rows.text(region);
      rows.endRow();
    });
  });
  into.index('links_by_source', (entries) => order.bySource(entries));
  into.index('links_by_target', (entries) => order.byTarget(entries, links.numbers.urlCount));
}
