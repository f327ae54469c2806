import type { LegEvent } from '../lib/crawl/leg.js';
import type { Web } from '../lib/fetch/http.js';
import { runConductedLeg } from '../lib/service/conduct/conducted-leg.js';
import { crawlBudgetOf } from './crawl-budget.js';
import { executions } from './executions.js';
import { count, logger, onRunMessage } from './invocation.js';

export function legHandler(web: Web) {
  return onRunMessage(async (platform, runId, context) => {
    const budgetMs = crawlBudgetOf(context);
    let pagesCounted = 0;
    const onEvent = (event: LegEvent) => {
      if (event.type === 'progress') return;
      const { pagesDone } = event.counts;
      if (event.type === 'leg-started') {
        logger.info(event.isFirst ? 'Leg started' : 'Resuming crawl', {
          leg: event.leg,
          pagesDone,
        });
        count('legs');
        if (event.isRevival) count('revivals');
        pagesCounted = event.isFirst ? 0 : pagesDone;
      } else if (pagesDone > pagesCounted) {
        count('pages', pagesDone - pagesCounted);
        pagesCounted = pagesDone;
      }
    };
    const outcome = await runConductedLeg({ platform, web, executions }, runId, {
      budgetMs,
      onEvent,
    });
    logger.info('Leg ended', {
      outcome: outcome.kind,
      ...('run' in outcome && outcome.run.counts),
    });
  });
}
