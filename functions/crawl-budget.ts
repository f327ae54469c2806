import type { Context } from 'aws-lambda';
import { LEG_OVERTIME_SECONDS } from '../lib/platform/aws/layout.js';

const HAND_OVER_MS = (LEG_OVERTIME_SECONDS / 2) * 1000;

/** How long an invocation may have requests in flight, and still commit what it has. */
export function crawlBudgetOf(context: Context): number {
  const remainingMs = context.getRemainingTimeInMillis();
  return remainingMs - Math.min(HAND_OVER_MS, remainingMs / 2);
}
