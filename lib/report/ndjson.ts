import type { ResultFile } from '../results/result-file.js';
import { FORMAT_VERSION, type ColumnType, type Table } from '../results/schema.js';
import { roundedAsInJson, scanOf } from '../results/select.js';
import type { TableScan } from '../sqlite/btree/table-scan.js';
import { Bytes, ByteSink } from './byte-sink.js';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const SPACE = 0x20;

const bytesOf = (text: string) => new Bytes(Buffer.from(text));
const WORDS = { null: bytesOf('null'), true: bytesOf('true'), false: bytesOf('false') };
const LINE_END = bytesOf('}\n');

interface Member {
  /** What goes before the value. */
  lead: Bytes;
  type: ColumnType;
  place: number;
}

function needsEscapes(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = bytes[at] ?? 0;
    if (byte < SPACE || byte === QUOTE || byte === BACKSLASH) return true;
  }
  return false;
}

function addWhole(sink: ByteSink, bytes: Bytes): void {
  sink.copy(bytes, 0, bytes.buffer.length);
}

function addValue(sink: ByteSink, scan: TableScan, row: Bytes, { type, place }: Member): void {
  const start = scan.startOf(place);
  const end = scan.startOf(place + 1);
  if (scan.isNull(place)) addWhole(sink, WORDS.null);
  else if (type === 'json') sink.copy(row, start, end);
  else if (type === 'boolean') addWhole(sink, scan.number(place) === 1 ? WORDS.true : WORDS.false);
  else if (type !== 'text') sink.text(JSON.stringify(roundedAsInJson(scan.number(place))));
  else if (needsEscapes(row.buffer, start, end)) sink.text(JSON.stringify(scan.text(place)));
  else {
    sink.byte(QUOTE);
    sink.copy(row, start, end);
    sink.byte(QUOTE);
  }
}

/** False at the end of the table. */
function fill(sink: ByteSink, scan: TableScan, members: readonly Member[]): boolean {
  let row = new Bytes(scan.bytes);
  while (!sink.isFull) {
    if (!scan.next()) return false;
    if (row.buffer !== scan.bytes) row = new Bytes(scan.bytes);
    for (const member of members) {
      addWhole(sink, member.lead);
      addValue(sink, scan, row, member);
    }
    addWhole(sink, LINE_END);
  }
  return true;
}

/** A line of JSON for each row. Stored texts and JSON are copied as they are, and never parsed. */
export function* ndjsonOf<Row>({ database }: ResultFile, table: Table<Row>): Generator<Buffer> {
  const found = scanOf(database, table);
  if (found === null) return;
  const opening = `{"formatVersion":${FORMAT_VERSION}`;
  const members = found.columns.map(({ field, type, place }, at) => {
    return { lead: bytesOf(`${at === 0 ? opening : ''},"${field}":`), type, place };
  });
  const sink = new ByteSink();
  while (fill(sink, found.scan, members)) yield sink.take();
  yield sink.take();
}
