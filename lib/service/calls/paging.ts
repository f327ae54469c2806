import { createHash } from 'node:crypto';
import { InputError } from '../../settings/parse.js';

const MARK_LENGTH = 8;
const MARKED = new RegExp(`^[0-9a-f]{${MARK_LENGTH}}`);

export interface PageRequest {
  limit: number;
  cursor?: string;
}

export interface Paged<Item> {
  items: Item[];
  nextCursor: string | null;
}

/** Tells a list from every other: its kind, then whose it is and its filters. */
export type ListName = readonly (string | null | undefined)[];

/** Pages a list whose items each have a position, after which the list can be taken up again. */
export async function pageOf<Item>(
  list: ListName,
  { limit, cursor }: PageRequest,
  listAfter: (position?: string) => AsyncIterable<{ position: string; item: Item }>,
): Promise<Paged<Item>> {
  const items: Item[] = [];
  let last = '';
  for await (const { position, item } of listAfter(positionAt(list, cursor))) {
    if (items.length === limit) return { items, nextCursor: cursorAt(list, last) };
    items.push(item);
    last = position;
  }
  return { items, nextCursor: null };
}

export function positionAt(list: ListName, cursor: string | undefined): string | undefined {
  if (cursor === undefined) return undefined;
  // An earlier release's cursor is the position alone.
  const isMarked = MARKED.test(cursor);
  const position = Buffer.from(cursor.slice(isMarked ? MARK_LENGTH : 0), 'base64url').toString();
  const expected = cursorAt(list, position).slice(isMarked ? 0 : MARK_LENGTH);
  if (/^\P{Cc}{1,200}$/u.test(position) && expected === cursor) return position;
  throw new InputError('cursor: is not a `nextCursor` of this list.');
}

export function cursorAt(list: ListName, position: string): string {
  const mark = createHash('sha256').update(JSON.stringify(list)).digest('hex');
  return mark.slice(0, MARK_LENGTH) + Buffer.from(position).toString('base64url');
}
