import { z } from 'zod';

export function pageQuery(byDefault: number, most: number) {
  const error = `must be a whole number from 1 to ${most}`;
  return z.object({
    limit: z.int({ error }).min(1, { error }).max(most, { error }).default(byDefault),
    cursor: z.string().max(600).optional().describe('The `nextCursor` of the page before.'),
  });
}

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    nextCursor: z.string().nullable().describe('Null on the last page.'),
  });
}
