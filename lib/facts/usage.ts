export type Metered =
  | 'lambdaInvocations'
  | 'lambdaGbSeconds'
  /** Those of `lambdaGbSeconds` that ran on Arm. */
  | 'lambdaArmGbSeconds'
  | 'dynamoDbRequests'
  | 'dynamoDbReadUnits'
  | 'dynamoDbWriteUnits'
  | 's3Reads'
  | 's3Writes'
  | 'sqsRequests';

export type Usage = Partial<Record<Metered, number>>;

/** What a run used on AWS, and about what that costs. */
export interface Bill extends Record<Exclude<Metered, 'lambdaArmGbSeconds'>, number> {
  /** Absent in the result of an earlier release. */
  lambdaArmGbSeconds?: number;
  s3Requests: number;
  estimatedCostUsd: number;
  /** The month of the price table, such as `2026-12`. */
  pricesAsOf: string;
}

export function addUsage(total: Usage, more: Usage, times = 1): Usage {
  const sum = { ...total };
  for (const [name, amount] of Object.entries(more) as [Metered, number][]) {
    sum[name] = (sum[name] ?? 0) + amount * times;
  }
  return sum;
}
