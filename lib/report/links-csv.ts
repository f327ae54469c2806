import { LINK, readUrls, scanLinks } from '../results/link-table.js';
import type { ResultFile } from '../results/result-file.js';
import type { TableScan } from '../sqlite/btree/table-scan.js';
import { Bytes, ByteSink } from './byte-sink.js';
import { LINK_COLUMNS } from './columns.js';
import { csvCell, csvLines, isPlainCell } from './csv.js';

const COMMA = 0x2c;

/** Each URL's cell, and the end of a line whose target it is. By id, two offsets into `bytes`. */
interface UrlCells {
  bytes: Bytes;
  offsets: number[];
}

function urlCellsOf({ database }: ResultFile): UrlCells {
  const sink = new ByteSink();
  const offsets: number[] = [];
  for (const { id, url, internal, status } of readUrls(database)) {
    while (offsets.length <= 2 * id) offsets.push(sink.length);
    const ending = `${csvCell(internal)},${csvCell(status)}\r\n`;
    sink.text(`${csvCell(url)},${ending}`);
    offsets.push(sink.length - ending.length);
  }
  offsets.push(sink.length);
  return { bytes: sink.bytes, offsets };
}

/** False at the end of the table. */
function fill(sink: ByteSink, scan: TableScan, { bytes, offsets }: UrlCells): boolean {
  let row = new Bytes(scan.bytes);
  while (!sink.isFull) {
    if (!scan.next()) return false;
    if (row.buffer !== scan.bytes) row = new Bytes(scan.bytes);
    const source = 2 * scan.number(LINK.source);
    const target = 2 * scan.number(LINK.target);
    sink.copy(bytes, offsets[source] ?? 0, offsets[source + 1] ?? 0);
    sink.copy(bytes, offsets[target] ?? 0, offsets[target + 1] ?? 0);
    for (let column = LINK.text; column <= LINK.region; column++) {
      const start = scan.startOf(column);
      const end = scan.startOf(column + 1);
      if (isPlainCell(row.buffer, start, end)) sink.copy(row, start, end);
      else sink.text(csvCell(scan.text(column)));
      sink.byte(COMMA);
    }
    sink.copy(bytes, offsets[target + 1] ?? 0, offsets[target + 2] ?? 0);
  }
  return true;
}

/** What `csvLines` makes of the links. There are so many that their bytes are copied as they are. */
export function* linksCsv(result: ResultFile): Generator<Buffer> {
  const sink = new ByteSink();
  for (const header of csvLines(LINK_COLUMNS, [])) sink.text(header);
  const scan = scanLinks(result.database);
  const urls = urlCellsOf(result);
  while (scan !== null && fill(sink, scan, urls)) yield sink.take();
  yield sink.take();
}
