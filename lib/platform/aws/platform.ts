import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { S3Client } from '@aws-sdk/client-s3';
import { DeploymentLimits } from '../../settings/deployment.js';
import type { Platform, Processes, Secrets, Timing } from '../ports.js';
import { randomId } from '../random-id.js';
import { DEFAULT_TIMING, MINUTE, SECOND, systemClock } from '../time.js';
import { S3Blobs } from './blobs.js';
import { clientOptions } from './client-options.js';
import { KeptResults } from './kept-results.js';
import { ENV } from './layout.js';
import { InvocationMeter, type Invocation } from './meter.js';
import { SqsQueues } from './queues.js';
import { DynamoRecords } from './records.js';
import { RemoteDatabases } from './remote/databases.js';

export interface AwsPlatform extends Platform {
  close(): void;
}

export interface Opening extends Invocation {
  /** When Lambda will end the invocation. */
  deadline: number;
  keptResults?: KeptResults;
  /** In place of the deployment's own, which keeps little. */
  remoteDatabases?: RemoteDatabases;
}

const DEFAULT_DISK_MB = 512;
const REMOTE_CACHE_BYTES = 64 * 2 ** 20;
/** For an answer that says why the reading stopped. */
const LAST_WORDS_MS = 2 * SECOND;
const LAMBDA_MAX_MS = 15 * MINUTE;

// The table and the bucket encrypt all they hold. The environment holds the function's own credentials.
const SECRETS: Secrets = { seal: (secret) => secret, open: (sealed) => sealed, environment: {} };

/** Lambda ends an invocation at its deadline, so a lease need not outlast that. */
function lambdaProcesses(deadline: number): Processes {
  return {
    self: `lambda-until/${deadline}`,
    isGone: (name) => Date.now() > Number(name.split('/')[1]),
  };
}

function timingOf(limits: DeploymentLimits): Timing {
  const checkpointMs = limits.checkpointSeconds * SECOND;
  const reviveAfterMs = limits.reviveAfterSeconds * SECOND;
  return {
    ...DEFAULT_TIMING,
    checkpointMs,
    // What the sweep revives, the next leg must be able to claim.
    leaseMs: Math.min(DEFAULT_TIMING.leaseMs, reviveAfterMs),
    analysisLeaseMs: LAMBDA_MAX_MS,
    sweepEveryMs: limits.sweepEveryMinutes * MINUTE,
    reviveAfterMs,
    deadAfterMs: limits.deadAfterSeconds * SECOND,
  };
}

/** A deployment as its functions see it. Made once a container, so that connections are kept. */
export class AwsDeployment {
  readonly limits: DeploymentLimits;
  readonly bucket: string;
  /** The region of the table and the bucket. Undefined is the function's own. */
  readonly home: string | undefined;
  readonly #env: NodeJS.ProcessEnv;
  readonly #table: string;
  readonly #queues: SqsQueues;
  readonly #dynamo: DynamoDBClient;
  readonly #s3: S3Client;
  readonly #remoteDatabases = new RemoteDatabases(REMOTE_CACHE_BYTES);

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
    this.limits = DeploymentLimits.parse(JSON.parse(this.need(ENV.limits)));
    this.bucket = this.need(ENV.bucket);
    this.#table = this.need(ENV.table);
    const home = (this.home = env[ENV.home]);
    this.#dynamo = new DynamoDBClient(clientOptions(home));
    this.#s3 = new S3Client({
      ...clientOptions(home),
      requestChecksumCalculation: 'WHEN_REQUIRED',
    });
    const url = env[ENV.legQueueAbroad] ?? '';
    this.#queues = new SqsQueues({
      home,
      urls: { leg: this.need(ENV.legQueue), analysis: this.need(ENV.analysisQueue) },
      renderUrl: env[ENV.renderQueue],
      abroad: { url, regions: url ? this.limits.regions.filter((each) => each !== home) : [] },
    });
  }

  need(variable: string): string {
    const value = this.#env[variable];
    if (value === undefined) throw new Error(`The environment variable ${variable} is not set.`);
    return value;
  }

  keptResults(shareOfDisk: number): KeptResults {
    const diskMb = Number(this.#env[ENV.diskMb] ?? DEFAULT_DISK_MB);
    return new KeptResults(shareOfDisk * diskMb * 2 ** 20);
  }

  /** The ports for one invocation. */
  open(invocation: Opening): AwsPlatform {
    const meter = new InvocationMeter(invocation, process.arch === 'arm64');
    const blobs = new S3Blobs(this.#s3, this.bucket, meter, {
      kept: invocation.keptResults,
      remote: invocation.remoteDatabases ?? this.#remoteDatabases,
      deadline: invocation.deadline - LAST_WORDS_MS,
    });
    const records = new DynamoRecords(this.#dynamo, this.#table, blobs, meter);
    return {
      records,
      blobs,
      queue: this.#queues.open(records),
      clock: systemClock,
      processes: lambdaProcesses(invocation.deadline),
      timing: timingOf(this.limits),
      secrets: SECRETS,
      meter,
      maxWorkers: this.limits.maxWorkers,
      randomId,
      close: () => blobs.dropLocalFiles(),
    };
  }
}
