import type { LinkRow } from '../audit/rows.js';
import type { LinkRegion } from '../facts/document.js';
import type { TableScan } from '../sqlite/btree/table-scan.js';
import type { Database } from '../sqlite/database.js';
import { rowCountOf } from './select.js';

/** The places of the columns in `link_ids` and in `urls`. */
export const LINK = { source: 1, target: 2, text: 3, rel: 4, region: 5 };
const URL = { url: 1, internal: 2, status: 3 };

export interface StoredUrl extends Pick<LinkRow, 'internal' | 'status'> {
  id: number;
  url: string;
}

export function scanLinks(database: Database): TableScan | null {
  return database.scan('link_ids', LINK.region + 1);
}

export function* readUrls(database: Database): Generator<StoredUrl> {
  const scan = database.scan('urls', URL.status + 1);
  while (scan?.next()) {
    const status = scan.value(URL.status) as number | null;
    yield {
      id: scan.id,
      url: scan.text(URL.url),
      internal: scan.number(URL.internal) === 1,
      status,
    };
  }
}

/** By the id of each URL. An unknown status is NaN. */
export function targetFactsOf(database: Database): { internal: Uint8Array; status: Float32Array } {
  const size = rowCountOf(database, 'urls') + 1;
  const [internal, status] = [new Uint8Array(size), new Float32Array(size)];
  const scan = database.scan('urls', URL.status + 1);
  while (scan?.next()) {
    internal[scan.id] = scan.number(URL.internal);
    status[scan.id] = scan.isNull(URL.status) ? NaN : scan.number(URL.status);
  }
  return { internal, status };
}

const ANY_FAILING = `
  SELECT 1 FROM urls WHERE status >= 300
  AND EXISTS (SELECT 1 FROM link_ids WHERE target_id = urls.id) LIMIT 1`;

/** Whether any link's target redirects or answers with an error. */
export function hasFailingLinks(database: Database): boolean {
  return database.all(ANY_FAILING).length > 0;
}

/** The rows of the `links` view. Joining here reads each URL once instead of once a link. */
export function* readLinks(database: Database, which: 'all' | 'failing'): Generator<LinkRow> {
  const urls: (StoredUrl | undefined)[] = [undefined];
  for (const url of readUrls(database)) urls[url.id] = url;
  const isWanted = Uint8Array.from(urls, (url) =>
    Number(which === 'all' || (url?.status ?? 0) >= 300),
  );
  const scan = scanLinks(database);
  while (scan !== null && nextWanted(scan, isWanted)) {
    const source = urls[scan.number(LINK.source)];
    const target = urls[scan.number(LINK.target)];
    if (source === undefined || target === undefined) continue;
    yield {
      source: source.url,
      target: target.url,
      text: scan.text(LINK.text),
      rel: scan.text(LINK.rel),
      region: scan.text(LINK.region) as LinkRegion,
      internal: target.internal,
      status: target.status,
    };
  }
}

function nextWanted(scan: TableScan, isWanted: Uint8Array): boolean {
  while (scan.next()) if (isWanted[scan.number(LINK.target)] === 1) return true;
  return false;
}
