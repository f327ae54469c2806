import type { Bill, Metered, Usage } from '../../facts/usage.js';

const MILLION = 1_000_000;

/** US dollars a unit in us-east-1, on demand, without the free tier. See docs/aws.md. */
const PRICES_AS_OF = '2026-12';
const GB_SECOND = { x86: 0.0000166667, arm: 0.0000133334 };
const PRICES: Record<Metered, number> = {
  lambdaInvocations: 0.2 / MILLION,
  lambdaGbSeconds: GB_SECOND.x86,
  lambdaArmGbSeconds: GB_SECOND.arm - GB_SECOND.x86,
  // DynamoDB charges by the unit, not by the request.
  dynamoDbRequests: 0,
  dynamoDbReadUnits: 0.125 / MILLION,
  dynamoDbWriteUnits: 0.625 / MILLION,
  s3Reads: 0.4 / MILLION,
  s3Writes: 5 / MILLION,
  sqsRequests: 0.4 / MILLION,
};

export function billFor(usage: Usage): Bill {
  const names = Object.keys(PRICES) as Metered[];
  const rounded = names.map((name) => [name, Number((usage[name] ?? 0).toFixed(3))]);
  const used = Object.fromEntries(rounded) as Record<Metered, number>;
  const cost = names.reduce((sum, name) => sum + used[name] * PRICES[name], 0);
  return {
    ...used,
    s3Requests: used.s3Reads + used.s3Writes,
    estimatedCostUsd: Number(cost.toFixed(6)),
    pricesAsOf: PRICES_AS_OF,
  };
}
