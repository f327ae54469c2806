import { Duration, Names, Stack } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import type { Alarm } from 'aws-cdk-lib/aws-cloudwatch';
import type { Table } from 'aws-cdk-lib/aws-dynamodb';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type * as lambda from 'aws-cdk-lib/aws-lambda';
import type { Bucket } from 'aws-cdk-lib/aws-s3';
import type { StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { ENV } from '../lib/platform/aws/layout.js';
import { Alarms } from './alarms.js';
import { Conductor } from './conductor.js';
import { FrontDoor } from './front-door.js';
import { Handler, type HandlerName } from './handler.js';
import { specsOf } from './handler-specs.js';
import { grantNeeds } from './permissions.js';
import { Abroad } from './regions.js';
import { limitsOf, parseStackSettings, type LegworkProps } from './settings.js';
import type { StackSettings } from './settings.js';
import { Storage } from './storage.js';
import { UserPool } from './user-pool.js';
import { WorkQueue } from './work-queue.js';

/** Leaves room for a suffix within the 80 characters of a queue's name. */
const LONGEST_NAME = 48;

/** A whole deployment: storage, queues, functions, the HTTP API, the state machine and alarms. */
export class Legwork extends Construct {
  readonly table: Table;
  readonly bucket: Bucket;
  /** Invoke it with an audit's settings to start a run. */
  readonly startFunction: lambda.Function;
  readonly legFunction: lambda.Function;
  readonly analysisFunction: lambda.Function;
  readonly sweepFunction: lambda.Function;
  readonly apiFunction: lambda.Function;
  /** Invoke it to make keys and set balances. */
  readonly adminFunction: lambda.Function;
  readonly api: HttpApi;
  readonly url: string;
  readonly stateMachine: StateMachine;
  /** With the setting `cognito`. */
  readonly userPool: UserPool | undefined;
  readonly regionStacks: readonly Stack[];
  readonly alarms: readonly Alarm[];

  constructor(scope: Construct, id: string, props: LegworkProps = {}) {
    super(scope, id);
    const settings = parseStackSettings(props);
    const specs = specsOf(settings);
    // Keep two deployments in one account apart.
    const serviceName = Names.uniqueResourceName(this, { separator: '-' });
    const shortName = Names.uniqueResourceName(this, { separator: '-', maxLength: LONGEST_NAME });

    const storage = new Storage(this, 'Storage', settings);
    const legQueue = new WorkQueue(this, 'LegQueue', specs.Leg.timeout);
    const analysisQueue = new WorkQueue(this, 'AnalysisQueue', specs.Analysis.timeout);
    const renderQueue = settings.render
      ? new WorkQueue(this, 'RenderQueue', specs.Render.timeout)
      : undefined;
    const queues = [legQueue, analysisQueue, ...(renderQueue ? [renderQueue] : [])];
    const abroad = new Abroad(this, settings.regions, shortName);
    const conductor = new Conductor(this, 'Conductor', shortName);
    const frontDoor = new FrontDoor(this, 'FrontDoor', settings);

    const environment = {
      [ENV.table]: storage.table.tableName,
      [ENV.bucket]: storage.bucket.bucketName,
      [ENV.legQueue]: legQueue.queue.queueUrl,
      [ENV.analysisQueue]: analysisQueue.queue.queueUrl,
      [ENV.stateMachine]: conductor.stateMachineArn,
      [ENV.limits]: JSON.stringify(limitsOf(settings)),
      POWERTOOLS_SERVICE_NAME: serviceName,
      ...(renderQueue && { [ENV.renderQueue]: renderQueue.queue.queueUrl }),
      ...(abroad.regions.length > 0 && {
        [ENV.home]: Stack.of(this).region,
        [ENV.legQueueAbroad]: abroad.queueUrl,
      }),
    };
    const serving = {
      [ENV.publicUrl]: frontDoor.url,
      [ENV.triggerGroup]: conductor.triggerGroup,
      [ENV.triggerRole]: conductor.triggerRole.roleArn,
    };
    const reach = {
      storage,
      conductor,
      analysisQueueArn: analysisQueue.queue.queueArn,
      mailFrom: settings.mailFrom,
      queueArns: [...queues.map(({ queue }) => queue.queueArn), ...abroad.queueArns],
    };
    const handlers: Handler[] = [];
    const add = (name: HandlerName, variables = {}, queueArns = reach.queueArns) => {
      const handler = new Handler(this, name, {
        ...specs[name],
        environment: { ...environment, ...variables },
        logRetentionDays: settings.logRetentionDays,
      });
      grantNeeds(handler, { ...reach, queueArns });
      handlers.push(handler);
      return handler;
    };

    this.startFunction = add('Start').function;
    const [leg, analysis] = [add('Leg'), add('Analysis')];
    legQueue.deliverTo(leg, settings.legConcurrency);
    analysisQueue.deliverTo(analysis, settings.analysisConcurrency);
    const worker = add('Worker');
    let render: Handler | undefined;
    if (renderQueue !== undefined) {
      // It runs strangers' code, so it may only pass on its own work.
      const onward = [renderQueue, analysisQueue].map(({ queue }) => queue.queueArn);
      render = add('Render', {}, onward);
      renderQueue.deliverTo(render, settings.renderConcurrency);
    }
    this.sweepFunction = add('Sweep', serving).function;
    this.userPool = this.#userPoolFor(settings, frontDoor);
    const resource = `${frontDoor.url}/mcp`;
    const oauth = this.userPool?.oauth ?? (settings.oauth && { ...settings.oauth, resource });
    const api = add('Api', {
      ...serving,
      [ENV.diskMb]: String(settings.analysisDiskMb),
      ...(oauth && { [ENV.oauth]: JSON.stringify(oauth) }),
    });
    frontDoor.leadTo(api);
    this.stateMachine = conductor.stateMachineOver({
      steps: add('Conduct', serving),
      worker,
      render,
    });
    this.adminFunction = add('Admin').function;

    new Rule(this, 'SweepSchedule', {
      schedule: Schedule.rate(Duration.minutes(settings.sweepEveryMinutes)),
      targets: [new LambdaFunction(this.sweepFunction)],
    });
    new Rule(this, 'ArchiveSchedule', {
      schedule: Schedule.rate(Duration.days(1)),
      enabled: settings.archiveAfterMonths !== null,
      targets: [new LambdaFunction(add('Archive').function)],
    });

    const { stateMachine } = this;
    const watched = { settings, serviceName, handlers, queues, stateMachine };
    this.alarms = new Alarms(this, 'Alarms', watched).all;
    this.regionStacks = abroad.addStacks({ settings, serviceName, environment, reach });
    this.table = storage.table;
    this.bucket = storage.bucket;
    this.legFunction = leg.function;
    this.analysisFunction = analysis.function;
    this.apiFunction = api.function;
    this.api = frontDoor.api;
    this.url = frontDoor.url;
  }

  #userPoolFor({ cognito }: StackSettings, { url, api }: FrontDoor): UserPool | undefined {
    if (cognito === undefined) return undefined;
    const { callbackUrls, domainPrefix = `legwork-${api.apiId}` } = cognito;
    return new UserPool(this, 'Users', { resource: `${url}/mcp`, callbackUrls, domainPrefix });
  }
}
