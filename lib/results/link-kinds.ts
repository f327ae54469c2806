// A narrow copy of a large result's links, for questions that no index of `link_ids` answers.
// Most links repeat another but for their source. `link_kinds` has each such kind once, and
// `link_lists` the kinds of each source's links.
import type { TableLoader } from '../sqlite/btree/table-loader.js';
import type { TableScan } from '../sqlite/btree/table-scan.js';
import { bulkLoad, DRAFT_PRAGMAS, type BulkLoad } from '../sqlite/bulk-load.js';
import { Database } from '../sqlite/database.js';
import { FEW_ROWS } from './field-indexes.js';
import { KindCounter } from './kind-counter.js';
import { LINK, scanLinks, targetFactsOf } from './link-table.js';
import { rowCountOf } from './select.js';

/** So many take some 4 MB. */
const FEW_LINKS = 100_000;
/** Some 20 MB, and a result of that size is fetched whole. */
const FEW_LINKS_OF_FEW_PAGES = 500_000;

const CREATE_TABLES = `
CREATE TABLE link_kinds (
  id INTEGER PRIMARY KEY,
  target_id INTEGER, -- urls.id
  text TEXT,
  rel TEXT,
  region TEXT,
  internal INTEGER,
  status INTEGER,
  links INTEGER,
  first_source INTEGER, -- urls.id
  last_source INTEGER -- urls.id
);
CREATE TABLE link_lists (
  id INTEGER PRIMARY KEY, -- urls.id
  first_link INTEGER, -- link_ids.id
  kinds TEXT -- a JSON list of link_kinds.id
);`;

function closing<Result>(database: Database, use: (database: Database) => Result): Result {
  try {
    return use(database);
  } finally {
    database.close();
  }
}

/** False if the kinds are too many, or the links are not in the order of their sources. */
function loadLists(rows: TableLoader, link: TableScan, counter: KindCounter): boolean {
  let [source, firstLink] = [1, 1];
  let kinds: number[] = [];
  const endList = () => {
    rows.number(firstLink);
    rows.text(JSON.stringify(kinds));
    rows.endRow();
    firstLink += kinds.length;
    kinds = [];
  };
  while (link.next()) {
    const from = link.number(LINK.source);
    const kind = counter.add(link, from);
    if (kind === null || from < source) return false;
    for (; source < from; source++) endList();
    kinds.push(kind);
  }
  endList();
  return true;
}

function loadKinds(rows: TableLoader, database: Database, counter: KindCounter): void {
  const targets = targetFactsOf(database);
  for (const kind of counter.kinds()) {
    rows.number(kind.target);
    rows.text(kind.text);
    rows.text(kind.rel);
    rows.text(kind.region);
    rows.number(targets.internal[kind.target] ?? 0);
    rows.number(targets.status[kind.target] ?? NaN);
    rows.number(kind.links);
    rows.number(kind.firstSource);
    rows.number(kind.lastSource);
    rows.endRow();
  }
}

function load(into: BulkLoad, database: Database, counter: KindCounter): boolean {
  const links = scanLinks(database);
  const lists = { areWhole: false };
  into.table('link_lists', (rows) => {
    lists.areWhole = links !== null && loadLists(rows, links, counter);
  });
  if (lists.areWhole) into.table('link_kinds', (rows) => loadKinds(rows, database, counter));
  return lists.areWhole;
}

/** For a draft that has its `link_ids` and `urls`, and that no connection is writing to. */
export function writeLinkKinds(path: string, mostKinds?: number): void {
  const isWhole = closing(Database.openImmutable(path), (database) => {
    const links = rowCountOf(database, 'link_ids');
    let isLoaded = true;
    const hasFewPages = rowCountOf(database, 'pages') <= FEW_ROWS;
    if (links <= (hasFewPages ? FEW_LINKS_OF_FEW_PAGES : FEW_LINKS)) return isLoaded;
    // The tables that it reads stay as they are while the file grows.
    bulkLoad(path, CREATE_TABLES, (into) => {
      isLoaded = load(into, database, new KindCounter(links, mostKinds));
    });
    return isLoaded;
  });
  if (isWhole) return;
  const drop = `${DRAFT_PRAGMAS} DROP TABLE link_kinds; DROP TABLE link_lists`;
  closing(Database.open(path), (database) => database.exec(drop));
}
