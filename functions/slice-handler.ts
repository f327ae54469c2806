import type { Context } from 'aws-lambda';
import { z } from 'zod';
import { crawlSlice } from '../lib/crawl/cluster/worker.js';
import type { Web } from '../lib/fetch/http.js';
import { crawlBudgetOf } from './crawl-budget.js';
import { count, invoke, logger } from './invocation.js';

const SliceOrder = z.object({
  runId: z.string().min(1),
  roundId: z.string().min(1),
  slice: z.int().min(0),
});

/** One iteration of the Map in infra/definition.ts. A fault throws, and the machine tries again. */
export function sliceHandler(web: Web) {
  return (event: unknown, context: Context): Promise<object> =>
    invoke(context, { isFromQueue: false }, async (platform) => {
      const order = SliceOrder.parse(event);
      logger.appendKeys(order);
      const outcome = await crawlSlice({ platform, web }, order, {
        budgetMs: crawlBudgetOf(context),
        onPages: (pages) => count('pages', pages),
      });
      logger.info('Slice ended', { outcome });
      return { outcome };
    });
}
