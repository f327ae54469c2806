import { addUsage, type Bill, type Usage } from '../../facts/usage.js';
import type { Meter } from '../ports.js';
import { billFor } from './prices.js';

export interface Invocation {
  memoryMb: number;
  /** Set when a queue message brought it, which took a send, a receive and a delete. */
  isFromQueue: boolean;
}

/**
 * One invocation's count. A message is counted by its receiver, as the sender's last write of the
 * record comes before the send.
 */
export class InvocationMeter implements Meter {
  readonly #gigabytes: number;
  readonly #isOnArm: boolean;
  readonly #startedAt = Date.now();
  #counted: Usage;

  constructor({ memoryMb, isFromQueue }: Invocation, isOnArm = false) {
    this.#isOnArm = isOnArm;
    this.#gigabytes = memoryMb / 1024;
    this.#counted = { lambdaInvocations: 1, sqsRequests: isFromQueue ? 3 : 0 };
  }

  count(usage: Usage): void {
    this.#counted = addUsage(this.#counted, usage);
  }

  read(): Usage {
    const lambdaGbSeconds = (this.#gigabytes * (Date.now() - this.#startedAt)) / 1000;
    const time = { lambdaGbSeconds, ...(this.#isOnArm && { lambdaArmGbSeconds: lambdaGbSeconds }) };
    // A run's record is about 2 KB. Its real size is counted at the write, and evens out at the next.
    return addUsage(this.#counted, { ...time, dynamoDbRequests: 1, dynamoDbWriteUnits: 2 });
  }

  deduct(moved: Usage): void {
    this.#counted = addUsage(this.#counted, moved, -1);
  }

  bill(usage: Usage, blobsToCome: number): Bill {
    return billFor(addUsage(addUsage(usage, this.read()), { s3Writes: blobsToCome }));
  }
}
