import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { synthesize } from './assembly.js';
import { definitionTests } from './definition.js';

const HANDLERS = [
  'Start',
  'Leg',
  'Worker',
  'Analysis',
  'Sweep',
  'Api',
  'Conduct',
  'Admin',
  'Archive',
];
const WITHOUT_SQLITE = ['Start', 'Leg', 'Worker', 'Admin'];
const ON_ARM = ['Leg', 'Worker'];
const DENIES_PLAIN_HTTP = expect.objectContaining({
  Effect: 'Deny',
  Condition: { Bool: { 'aws:SecureTransport': 'false' } },
});

let stack;
beforeAll(async () => {
  stack = await synthesize();
});

test('the outputs name the functions and the stores', () => {
  expect(stack.outputs).toEqual({
    ApiUrl: { Value: '<FrontDoorApi.ApiEndpoint>' },
    AdminFunctionName: { Value: '<AdminFunction>' },
    StateMachineArn: { Value: '<ConductorMachine>' },
    StartFunctionName: { Value: '<StartFunction>' },
    SweepFunctionName: { Value: '<SweepFunction>' },
    BucketName: { Value: '<StorageBucket>' },
    TableName: { Value: '<StorageTable>' },
  });
});

describe('storage', () => {
  test('only the table and the bucket outlive the stack', () => {
    const retained = Object.entries(stack.resources).filter(
      ([, resource]) =>
        resource.DeletionPolicy === 'Retain' && resource.UpdateReplacePolicy === 'Retain',
    );
    expect(retained.map(([id]) => id)).toEqual(['StorageTable', 'StorageBucket']);
  });

  test('their logical ids stay, or an upgrade would replace them with empty ones', () => {
    expect(stack.logicalIds).toEqual(
      expect.arrayContaining(['StorageTableB43FDCE7', 'StorageBucket5CB7C8EA']),
    );
  });

  test('the table is on demand and recoverable, with a keys-only index of active runs', () => {
    const keys = (hash) => [
      { AttributeName: hash, KeyType: 'HASH' },
      { AttributeName: 'id', KeyType: 'RANGE' },
    ];
    expect(stack.all('AWS::DynamoDB::Table')).toMatchObject([
      {
        BillingMode: 'PAY_PER_REQUEST',
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
        KeySchema: keys('collection'),
        GlobalSecondaryIndexes: [
          {
            IndexName: 'active',
            KeySchema: keys('activeIn'),
            Projection: { ProjectionType: 'KEYS_ONLY' },
          },
        ],
      },
    ]);
  });

  test('the bucket is private, encrypted and TLS-only', () => {
    expect(stack.props('StorageBucket')).toMatchObject({
      PublicAccessBlockConfiguration: {
        BlockPublicAcls: true,
        BlockPublicPolicy: true,
        IgnorePublicAcls: true,
        RestrictPublicBuckets: true,
      },
      BucketEncryption: {
        ServerSideEncryptionConfiguration: [
          { ServerSideEncryptionByDefault: { SSEAlgorithm: 'AES256' } },
        ],
      },
    });
    expect(stack.props('StorageBucketPolicy').PolicyDocument.Statement).toEqual([
      DENIES_PLAIN_HTTP,
    ]);
  });

  test('lifecycle rules clear broken uploads and old journals, cool archives, and expire no result', () => {
    expect(stack.props('StorageBucket').LifecycleConfiguration.Rules).toEqual([
      {
        Id: expect.any(String),
        Status: 'Enabled',
        AbortIncompleteMultipartUpload: { DaysAfterInitiation: 1 },
      },
      {
        Id: expect.any(String),
        Status: 'Enabled',
        Prefix: 'archives/',
        Transitions: [{ StorageClass: 'GLACIER_IR', TransitionInDays: 1 }],
      },
      { Id: expect.any(String), Status: 'Enabled', Prefix: 'journals/', ExpirationInDays: 30 },
    ]);
  });
});

describe('functions', () => {
  test.each(HANDLERS)('%s has its own role and log group, and the whole environment', (name) => {
    const { Environment, ...props } = stack.props(`${name}Function`);
    expect(props).toMatchObject({
      Handler: 'index.handler',
      Runtime: 'nodejs24.x',
      Architectures: [ON_ARM.includes(name) ? 'arm64' : 'x86_64'],
      Role: `<${name}Role.Arn>`,
      LoggingConfig: { LogGroup: `<${name}Logs>`, LogFormat: 'Text' },
    });
    expect(stack.props(`${name}Logs`).RetentionInDays).toBe(30);
    const { LEGWORK_LIMITS, ...others } = Environment.Variables;
    expect(others).toMatchObject({
      LEGWORK_TABLE: '<StorageTable>',
      LEGWORK_BUCKET: '<StorageBucket>',
      LEGWORK_LEG_QUEUE: '<LegQueue>',
      LEGWORK_ANALYSIS_QUEUE: '<AnalysisQueue>',
      POWERTOOLS_SERVICE_NAME: 'Legwork',
    });
    expect(JSON.parse(LEGWORK_LIMITS)).toMatchObject({
      legSeconds: 240,
      maxLegs: 5,
      allowPrivate: false,
      excludedExternalHosts: [],
      excludedExternalPaths: [],
      proxy: null,
    });
  });

  test.each(HANDLERS)(
    "%s has its own bundle, and SQLite's binary only if it opens results",
    (name) => {
      const inAsset = (file) => path.join(stack.assetOf(`${name}Function`), file);
      const bundle = fs.readFileSync(`dist/lambda/${name.toLowerCase()}/index.mjs`);
      expect(fs.readFileSync(inAsset('index.mjs')).equals(bundle)).toBe(true);
      const binary = inAsset('node_modules/@libsql/linux-x64-gnu/index.node');
      expect(fs.existsSync(binary)).toBe(!WITHOUT_SQLITE.includes(name));
    },
  );

  test('a new account has room for them: 10 at once, of 3,008 MB at most', () => {
    const functions = stack.all('AWS::Lambda::Function');
    expect(functions).toHaveLength(HANDLERS.length);
    for (const props of functions) {
      expect(props.MemorySize).toBeLessThanOrEqual(3008);
      expect(props).not.toHaveProperty('ReservedConcurrentExecutions');
    }
    const [legs, analyses] = stack
      .all('AWS::Lambda::EventSourceMapping')
      .map(({ ScalingConfig }) => ScalingConfig.MaximumConcurrency);
    const apiStepAndSweep = 3;
    expect(legs + analyses + apiStepAndSweep).toBeLessThanOrEqual(10);
  });

  test('a start has five minutes, and is never repeated', () => {
    expect(stack.props('StartFunction').Timeout).toBe(300);
    expect(stack.props('StartFunctionEventInvokeConfig').MaximumRetryAttempts).toBe(0);
  });

  test('EventBridge runs the sweep every 10 minutes, and archives daily', () => {
    expect(stack.all('AWS::Events::Rule')).toMatchObject([
      {
        ScheduleExpression: 'rate(10 minutes)',
        State: 'ENABLED',
        Targets: [{ Arn: '<SweepFunction.Arn>' }],
      },
      {
        ScheduleExpression: 'rate(1 day)',
        State: 'ENABLED',
        Targets: [{ Arn: '<ArchiveFunction.Arn>' }],
      },
    ]);
  });

  test('only the gateway and the two rules are let in, and none of them to the admin function', () => {
    const admitted = stack.all('AWS::Lambda::Permission');
    expect(admitted.map(({ Principal, FunctionName }) => `${Principal} ${FunctionName}`)).toEqual([
      'apigateway.amazonaws.com <ApiFunction.Arn>',
      'events.amazonaws.com <SweepFunction.Arn>',
      'events.amazonaws.com <ArchiveFunction.Arn>',
    ]);
    for (const { SourceArn } of admitted) expect(SourceArn).toBeDefined();
  });
});

test('the HTTP API sends every path to one function, throttled and without a prefix', () => {
  expect(stack.all('AWS::ApiGatewayV2::Route')).toMatchObject([{ RouteKey: '$default' }]);
  expect(stack.all('AWS::ApiGatewayV2::Integration')).toMatchObject([
    { IntegrationUri: '<ApiFunction.Arn>', PayloadFormatVersion: '2.0' },
  ]);
  expect(stack.all('AWS::ApiGatewayV2::Stage')).toMatchObject([
    {
      StageName: '$default',
      AutoDeploy: true,
      DefaultRouteSettings: { ThrottlingRateLimit: 20, ThrottlingBurstLimit: 40 },
    },
  ]);
  expect(stack.props('ApiFunction').Timeout).toBeLessThan(30);
});

test('the functions on Arm bring no native package', () => {
  for (const name of ON_ARM)
    expect(fs.existsSync(`dist/lambda/${name.toLowerCase()}/native-package.json`)).toBe(false);
});

describe('the state machine', () =>
  definitionTests(() => JSON.parse(stack.props('ConductorMachine').DefinitionString)));

describe('queues', () => {
  test.each([
    ['Leg', 300, 330],
    ['Analysis', 900, 930],
  ])('%s gets one message at a time, and again soon after %i s', (name, timeout, visibility) => {
    expect(stack.props(`${name}Function`).Timeout).toBe(timeout);
    expect(stack.props(`${name}FunctionMessages`)).toMatchObject({
      EventSourceArn: `<${name}Queue.Arn>`,
      FunctionName: `<${name}Function>`,
      BatchSize: 1,
    });
    expect(stack.props(`${name}Queue`)).toMatchObject({
      VisibilityTimeout: visibility,
      RedrivePolicy: { deadLetterTargetArn: `<${name}QueueDeadLetters.Arn>`, maxReceiveCount: 6 },
    });
  });

  test('all four are encrypted and TLS-only', () => {
    const four = (value) => Array(4).fill(value);
    expect(stack.all('AWS::SQS::Queue')).toMatchObject(four({ SqsManagedSseEnabled: true }));
    expect(stack.all('AWS::SQS::QueuePolicy')).toMatchObject(
      four({ PolicyDocument: { Statement: [DENIES_PLAIN_HTTP] } }),
    );
  });
});

test('one dead run, dead letter or error rings an alarm, and silence does not', () => {
  const alarms = stack.all('AWS::CloudWatch::Alarm');
  const watched = alarms.map(
    ({ Namespace, MetricName, Dimensions }) =>
      `${Namespace} ${MetricName} ${Dimensions.map(({ Name, Value }) => `${Name}=${Value}`)}`,
  );
  expect(watched).toEqual([
    'Legwork Deaths service=Legwork',
    'Legwork ApiFaults service=Legwork',
    'AWS/States ExecutionsFailed StateMachineArn=<ConductorMachine>',
    'AWS/SQS ApproximateNumberOfMessagesVisible QueueName=<LegQueueDeadLetters.QueueName>',
    'AWS/SQS ApproximateNumberOfMessagesVisible QueueName=<AnalysisQueueDeadLetters.QueueName>',
    ...['Start', 'Leg', 'Analysis', 'Worker', 'Sweep', 'Api', 'Archive'].map(
      (name) => `AWS/Lambda Errors FunctionName=<${name}Function>`,
    ),
  ]);
  for (const alarm of alarms) {
    expect(alarm).toMatchObject({
      ComparisonOperator: 'GreaterThanOrEqualToThreshold',
      Threshold: 1,
      EvaluationPeriods: 1,
      TreatMissingData: 'notBreaching',
    });
  }
});

// test/aws judges the roles by what the handlers call: each call is allowed, and each grant is used.
test.each(HANDLERS)("%s's role names each action and each resource, and sends no mail", (name) => {
  expect(Object.keys(stack.props(`${name}Role`))).toEqual(['AssumeRolePolicyDocument']);
  const { Statement } = stack.props(`${name}RoleDefaultPolicy`).PolicyDocument;
  for (const { Action, Resource } of Statement) {
    expect([Action].flat().join()).not.toMatch(/\*|ses:/);
    for (const resource of [Resource].flat()) expect(resource).not.toMatch(/^\*$|Arn>\/\*$/);
  }
});

test.each(['Leg', 'Worker'])(
  '%s parses what sites send, and can reach no report or result file',
  (name) => {
    const { Statement } = stack.props(`${name}RoleDefaultPolicy`).PolicyDocument;
    const objects = Statement.flatMap(({ Resource }) => Resource).filter((each) =>
      /Bucket.*\//.test(each),
    );
    expect(objects.map((each) => each.replace('<StorageBucket.Arn>/', '')).sort()).toEqual([
      'journals/*',
      'records/*',
      'results/*/statuses.json',
    ]);
  },
);
