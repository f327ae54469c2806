import fs from 'node:fs';
import { expect, test } from '@jest/globals';
import { longTest } from '../support/long.js';
import { parseStackSettings, settingsFromContext } from '../../infra/settings.js';
import { OAuthSettings } from '../../lib/oauth/settings.js';
import { startProcess } from '../support/command.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';
import { loopbackAws, readStack, runApp } from './assembly.js';

const TOPIC = 'arn:aws:sns:eu-west-1:123456789012:operations';
const OAUTH = { issuer: 'https://id.example', allow: [{ claim: 'sub', value: 'me' }] };

longTest(
  '`cdk synth -c legwork=JSON` carries every setting into the template',
  async () => {
    const limits = {
      legSeconds: 840,
      maxLegs: 2,
      maxPages: 1000,
      maxWorkers: 4,
      checkpointSeconds: 5,
      sweepEveryMinutes: 1,
      reviveAfterSeconds: 60,
      deadAfterSeconds: 7200,
      allowPrivate: true,
      regions: ['us-east-1', 'eu-west-1'],
      mailFrom: 'audits@example.com',
      mailsPerSecond: 14,
      excludedExternalHosts: ['ads.example'],
      excludedExternalPaths: ['/share'],
      proxy: 'http://proxy.example:3128',
    };
    const settings = {
      ...limits,
      legConcurrency: 40,
      analysisConcurrency: 3,
      legMemoryMb: 2048,
      analysisMemoryMb: 10_240,
      analysisDiskMb: 8192,
      apiMemoryMb: 2048,
      apiRequestsPerSecond: 100,
      publicUrl: 'https://audits.example.com',
      cognito: { callbackUrls: ['https://assistant.example/callback'] },
      logRetentionDays: 14,
      journalRetentionDays: 7,
      resultRetentionDays: 90,
      alarmEmail: 'ops@example.com',
      alarmTopicArn: TOPIC,
    };
    // The command asks which account it is in, and synthesizes without an answer.
    const { origin } = await serveSite({});
    const outdir = scratchDir();
    const args = ['synth', '--quiet', '-o', outdir, '-c', `legwork=${JSON.stringify(settings)}`];
    const cdk = ['node_modules/aws-cdk/bin/cdk', ...args];
    const ran = await startProcess(process.execPath, cdk, { env: loopbackAws(origin) }).done;
    expect(ran).toMatchObject({ code: 0 });

    const { props, all } = readStack(outdir);
    expect(JSON.parse(props('LegFunction').Environment.Variables.LEGWORK_LIMITS)).toEqual({
      ...limits,
      archiveAfterMonths: null,
    });
    expect(props('ArchiveSchedule').State).toBe('DISABLED');
    expect(props('LegFunction')).toMatchObject({ Timeout: 900, MemorySize: 2048 });
    expect(props('LegQueue').VisibilityTimeout).toBe(930);
    expect(props('LegFunctionMessages').ScalingConfig).toEqual({ MaximumConcurrency: 40 });
    expect(props('AnalysisFunctionMessages').ScalingConfig).toEqual({ MaximumConcurrency: 3 });
    expect(props('AnalysisFunction')).toMatchObject({
      MemorySize: 10_240,
      EphemeralStorage: { Size: 8192 },
    });
    expect(props('SweepSchedule').ScheduleExpression).toBe('rate(1 minute)');
    expect(all('AWS::Logs::LogGroup')).toEqual(Array(10).fill({ RetentionInDays: 14 }));
    expect(props('StorageBucket').LifecycleConfiguration.Rules.slice(2)).toMatchObject([
      { Prefix: 'journals/', ExpirationInDays: 7 },
      { Prefix: 'results/', ExpirationInDays: 90 },
      { Prefix: 'reports/', ExpirationInDays: 90 },
    ]);
    expect(all('AWS::SNS::Subscription')).toEqual([
      { Protocol: 'email', Endpoint: 'ops@example.com', TopicArn: '<AlarmsTopic>' },
    ]);
    expect(props('AlarmsTopicPolicy').PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({
        Effect: 'Allow',
        Action: 'sns:Publish',
        Principal: { Service: 'cloudwatch.amazonaws.com' },
      }),
    );
    expect(all('AWS::CloudWatch::Alarm')).toMatchObject(
      Array(12).fill({ AlarmActions: ['<AlarmsTopic>', TOPIC] }),
    );

    expect(props('FrontDoorStage').DefaultRouteSettings.ThrottlingRateLimit).toBe(100);
    const { MemorySize, Environment } = props('ApiFunction');
    const resource = 'https://audits.example.com/mcp';
    expect(MemorySize).toBe(2048);
    expect(
      OAuthSettings.parse(
        JSON.parse(Environment.Variables.LEGWORK_OAUTH.replace(/[<>]|AWS::/g, '')),
      ),
    ).toMatchObject({
      issuer: 'https://cognito-idp.us-east-1.URLSuffix/UsersPool',
      resource,
      clientIds: ['UsersPoolClient'],
      allow: [{ claim: 'cognito:groups', value: props('UsersPoolGroup').GroupName }],
      writeScope: `${resource}/write`,
    });
    expect(props('UsersPool').AdminCreateUserConfig).toEqual({ AllowAdminCreateUserOnly: true });
    expect(props('UsersPoolMcp').Identifier).toBe(resource);
    expect(props('UsersPoolClient')).toMatchObject({
      AllowedOAuthFlows: ['code'],
      CallbackURLs: settings.cognito.callbackUrls,
    });

    // The home region is named too, and gets no second stack.
    expect(fs.readdirSync(outdir).filter((name) => name.endsWith('.template.json'))).toHaveLength(
      2,
    );
    const abroad = readStack(outdir, 'Legwork-eu-west-1');
    expect(abroad.all('AWS::Lambda::Function')).toMatchObject([{ Timeout: 900, MemorySize: 2048 }]);
    expect(abroad.props('LegQueue').QueueName).toBe('Legwork-legs-eu-west-1');
  },
  280_000,
);

test('the app answers a bad setting with a message, and no stack trace', async () => {
  const { code, stderr } = await runApp('dist/infra/main.js', { legwork: { maxLegs: 6 } });
  expect(code).toBe(1);
  expect(stderr).toMatch(/maxLegs: .*<=5/);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each([
  [{ maxpages: 10 }, /maxpages: no such setting\. There are: .*maxPages/],
  [{ maxPages: '10' }, /maxPages: .*expected number/],
  [{ legSeconds: 841 }, /legSeconds: .*840/],
  [{ legConcurrency: 1 }, /legConcurrency: .*>=2/],
  [{ logRetentionDays: 10 }, /logRetentionDays: .*7\|14/],
  [{ reviveAfterSeconds: 1800 }, /deadAfterSeconds: must be more than reviveAfterSeconds/],
  [{ alarmEmail: 'ops' }, /alarmEmail: must be an e-mail address/],
  [{ alarmTopicArn: 'operations' }, /alarmTopicArn: must be the ARN of an SNS topic/],
  [{ regions: ['Ireland'] }, /regions\.0: must be a region/],
  [{ publicUrl: 'https://example.com/' }, /publicUrl: must be an https origin/],
  [{ resultRetentionDays: 90, archiveAfterMonths: 1 }, /archiveAfterMonths: must be null beside/],
  [{ oauth: { issuer: 'https://id.example', allow: [] } }, /oauth\.allow: must admit someone/],
  [{ oauth: OAUTH, cognito: { callbackUrls: ['https://a.example'] } }, /cognito: give either/],
  ['{maxPages:10}', /must be JSON, as in -c legwork=/],
  ['[]', /settings: .*expected object/],
])('%j is refused', (context, message) => {
  expect(() => settingsFromContext(context)).toThrow(message);
});

test('the guide gives each default', () => {
  const guide = fs.readFileSync('docs/aws.md', 'utf8');
  for (const [name, value] of Object.entries(parseStackSettings({}))) {
    const [, , byDefault, , meaning] = guide
      .split('\n')
      .findLast((line) => line.startsWith(`| \`${name}\` `))
      .split(/ *\| */);
    if (byDefault === 'By `maxPages`') expect(meaning).toContain(value.toLocaleString('en'));
    else expect([name, byDefault]).toEqual([name, String(value ?? '') || 'none']);
  }
});

test.each([
  [{ maxPages: 100_000 }, 3008, 4096],
  [{ maxPages: 1_000_000 }, 6667, 10_000],
  [{ maxPages: 1_000_000, analysisMemoryMb: 3008 }, 3008, 10_000],
])(
  'with %j, analysis has %d MB of memory and %d of disk',
  (given, analysisMemoryMb, analysisDiskMb) => {
    expect(parseStackSettings(given)).toMatchObject({ analysisMemoryMb, analysisDiskMb });
  },
);
