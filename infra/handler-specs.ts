import { Duration, Size } from 'aws-cdk-lib';
import { Architecture } from 'aws-cdk-lib/aws-lambda';
import { LEG_OVERTIME_SECONDS } from '../lib/platform/aws/layout.js';
import { CONDUCT_SECONDS } from './definition.js';
import type { HandlerName, HandlerSpec } from './handler.js';
import { legMemoryFor } from './leg-memory.js';
import type { StackSettings } from './settings.js';

/** One vCPU. */
const WHOLE_CORE_MB = 1769;

export function specsOf(settings: StackSettings): Record<HandlerName, HandlerSpec> {
  const opensResults = { ephemeralStorageSize: Size.mebibytes(settings.analysisDiskMb) };
  return {
    Start: {
      description: 'Legwork: checks the start URLs, and creates and enqueues a run',
      timeout: Duration.minutes(5),
      memorySize: 1024,
      // A second try could start a second run.
      retryAttempts: 0,
    },
    Leg: {
      description: 'Legwork: crawls one leg of a run',
      timeout: Duration.seconds(settings.legSeconds + LEG_OVERTIME_SECONDS),
      memorySize: settings.legMemoryMb ?? legMemoryFor(settings.maxPages),
      architecture: Architecture.ARM_64,
    },
    Worker: {
      description: "Legwork: crawls one slice of a cluster's round",
      timeout: Duration.seconds(settings.legSeconds + LEG_OVERTIME_SECONDS),
      memorySize: settings.workerMemoryMb,
      architecture: Architecture.ARM_64,
    },
    Render: {
      description: 'Legwork: crawls one leg of a rendered run, in Chromium',
      timeout: Duration.seconds(settings.legSeconds + LEG_OVERTIME_SECONDS),
      memorySize: settings.renderMemoryMb,
      // The unpacked browser takes 230 MB, and its shared memory lies there too.
      ephemeralStorageSize: Size.mebibytes(2048),
    },
    Analysis: {
      description: "Legwork: runs the checks and writes a run's report",
      timeout: Duration.minutes(15),
      memorySize: settings.analysisMemoryMb,
      ...opensResults,
    },
    Sweep: {
      description: 'Legwork: revives idle runs, and catches up on schedules, mails and deletions',
      timeout: Duration.minutes(5),
      memorySize: 1024,
      ...opensResults,
      // The next sweep is the second try.
      retryAttempts: 0,
    },
    Api: {
      description: 'Legwork: answers the HTTP API and MCP',
      // API Gateway waits for 30.
      timeout: Duration.seconds(29),
      memorySize: settings.apiMemoryMb,
      ...opensResults,
    },
    Conduct: {
      description: 'Legwork: takes the steps of the state machine',
      timeout: Duration.seconds(CONDUCT_SECONDS),
      memorySize: WHOLE_CORE_MB,
      ...opensResults,
    },
    Admin: {
      description: 'Legwork: makes and revokes keys, and sets balances',
      timeout: Duration.seconds(30),
      memorySize: 512,
      retryAttempts: 0,
    },
    Archive: {
      description: 'Legwork: packs old runs away',
      timeout: Duration.minutes(15),
      memorySize: WHOLE_CORE_MB,
      ...opensResults,
      retryAttempts: 0,
    },
  };
}
