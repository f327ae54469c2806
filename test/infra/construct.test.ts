import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { longTest } from '../support/long.js';
import { projectWith, runApp, synthesize } from './assembly.js';

const { dependencies } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const FOR_USERS = ['aws-cdk-lib', 'constructs', ...Object.keys(dependencies)];

function appWith(packages, source) {
  const app = path.join(projectWith(packages), 'app.mjs');
  fs.writeFileSync(app, source);
  return app;
}

longTest(
  "a user's app holds two deployments, with neither cdk-nag, esbuild nor the SDK",
  async () => {
    const app = appWith(
      FOR_USERS,
      `import { App, Stack, aws_iam as iam, aws_sns as sns } from 'aws-cdk-lib';
    import { Legwork } from 'legwork/cdk';
    const stack = new Stack(new App(), 'Shop');
    const { topicArn } = new sns.Topic(stack, 'Ops');
    const live = new Legwork(stack, 'Live', { maxPages: 2000, alarmTopicArn: topicArn });
    new Legwork(stack, 'Staging');
    const ci = new iam.Role(stack, 'Ci', { assumedBy: new iam.AccountRootPrincipal() });
    live.startFunction.grantInvoke(ci);
    live.bucket.grantRead(ci, 'reports/*');`,
    );
    const flags = fs.readFileSync(
      'node_modules/aws-cdk-lib/recommended-feature-flags.json',
      'utf8',
    );
    const { props, all } = await synthesize(JSON.parse(flags), app, 'Shop');

    expect(all('AWS::Lambda::Function')).toHaveLength(18);
    expect(all('AWS::Logs::LogGroup')).toHaveLength(20);
    const machines = all('AWS::StepFunctions::StateMachine').map((each) => each.StateMachineName);
    expect(new Set(machines).size).toBe(2);
    const [live, staging] = ['Live', 'Staging'].map(
      (name) => props(`${name}AnalysisFunction`).Environment.Variables,
    );
    expect(JSON.parse(live.LEGWORK_LIMITS).maxPages).toBe(2000);
    expect(staging.LEGWORK_TABLE).toBe('<StagingStorageTable>');
    expect(live.POWERTOOLS_SERVICE_NAME).not.toBe(staging.POWERTOOLS_SERVICE_NAME);
    expect(props('LiveAlarmsDeadRuns')).toMatchObject({
      AlarmActions: ['<Ops>'],
      Dimensions: [{ Name: 'service', Value: live.POWERTOOLS_SERVICE_NAME }],
    });
    expect(JSON.stringify(props('CiDefaultPolicy'))).toContain('<LiveStartFunction.Arn>');
  },
);

test("the app fails on a finding of cdk-nag, or of CDK's own validation", async () => {
  // The real app, with two flawed resources slipped into its stack.
  const app = appWith(
    [...FOR_USERS, 'cdk-nag'],
    `import { App, aws_s3 as s3 } from 'aws-cdk-lib';
    const { synth } = App.prototype;
    App.prototype.synth = function () {
      App.prototype.synth = synth;
      const stack = this.node.findChild('Legwork');
      new s3.Bucket(stack, 'Unlogged', { enforceSSL: true });
      stack.legwork.legFunction.node.defaultChild.addPropertyOverride('NoSuchProperty', 1);
      return this.synth();
    };
    await import('./node_modules/legwork/dist/infra/main.js');`,
  );
  const { code, stderr, outdir } = await runApp(app);
  expect(code).not.toBe(0);
  const report = JSON.parse(fs.readFileSync(path.join(outdir, 'validation-report.json'), 'utf8'));
  expect(report.pluginReports.map(({ conclusion }) => conclusion)).toEqual(['failure', 'failure']);
  expect(stderr).toContain('AwsSolutions-S1');
  expect(stderr).toContain('NoSuchProperty');
});

test('installing the command brings neither CDK nor the SDK', () => {
  const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  expect(Object.keys(manifest.dependencies).join()).not.toMatch(/aws|cdk|constructs|esbuild/);
  expect(Object.keys(manifest.peerDependencies)).toEqual(['aws-cdk-lib', 'constructs']);
  expect(manifest.peerDependenciesMeta).toEqual({
    'aws-cdk-lib': { optional: true },
    constructs: { optional: true },
  });
});
