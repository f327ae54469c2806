import { api } from './client.js';

/** All items of a list that is known to be short. */
export async function everyPage<Item>(
  load: (cursor: string | undefined) => Promise<{ items: Item[]; nextCursor: string | null }>,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await load(cursor);
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return items;
}

/** An account has 1,000 at most. */
export function allProjects(signal: AbortSignal) {
  return everyPage((cursor) => api('GET /projects', { query: { cursor, limit: 100 }, signal }));
}
