import { expect, test } from '@jest/globals';
import { grantText, judgeCalls, needsOf } from '../harness/iam.js';

/** What is granted although no scenario calls for it, by the reason for granting it. */
const UNUSED = {
  'the render function runs the code of a leg': /^render /,
  'whoever sends a leg on may be sending a rendered one': / sqs:SendMessage \S+:renderqueue$/,
  'cluster.test.ts has the scenarios of workers':
    /^worker |^ak lambda:InvokeFunction \S+:(worker|render)$/,
  'Lambda itself writes the logs': / logs:(CreateLogStream|PutLogEvents) /,
  'an event source mapping needs it': / sqs:GetQueueAttributes /,
  'without it, a missing object is reported as denied': / s3:ListBucket /,
  'any record may be too large for the table': / s3:\w+ \S+\/records\//,
  'a leg abroad has the role of one at home': /^leg-eu-west-1 /,
  "whoever sends for a leg may find its run's region abroad":
    / sqs:SendMessage \S+-legs-eu-west-1$/,
  'an execution that cannot be woken is replaced': /^(leg|analysis) states:StartExecution /,
  'it wakes an execution whose own wake-up was lost': /^sweep states:SendTaskSuccess /,
  'a run may move on between a decision and its wait': /^conduct states:SendTaskSuccess /,
  'a firing sets or clears the next trigger, whatever state it is in':
    /^(sweep|conduct) scheduler:/,
  'a sender may have a default configuration set': / ses:SendEmail \S+configuration-set/,
  'only a large run is analysed in several steps, or restored outside the API':
    /^analysis (sqs:SendMessage |s3:GetObject \S+\/archives\/|s3:PutObject \S+\/journals\/)/,
  'it sends test mails': /^api ses:SendEmail /,
  'it sends the mails that an execution left': /^sweep ses:SendEmail /,
  'the first look at the start URLs reads the baseline, if any': /^start s3:GetObject \S+statuses/,
  'it takes over the alerts that an execution left': /^sweep s3:(Get|Put)Object \S+\/alerts\//,
  'runs that share a baseline read what was told before': /^conduct s3:GetObject \S+\/alerts\//,
  'it removes what a deletion left':
    /^sweep s3:DeleteObject |^api s3:DeleteObject \S+\/(alerts|baselines)\//,
  'it reads what the index of active records names': /^api dynamodb:BatchGetItem /,
};

/** Every scenario has had its own calls judged. These tests look at all of them together. */
export function roleScenarios(grants, calls) {
  test('the check fails when any grant that is in use is taken away', () => {
    const all = grants();
    const { unused } = judgeCalls(all, calls);
    const inUse = all.filter((grant) => !unused.includes(grantText(grant)));
    const namesIn = (some) => new Set(some.map(({ name }) => name));
    expect(namesIn(inUse).add('worker')).toEqual(namesIn(all));
    const kinds = new Map(
      calls
        .filter(({ caller }) => caller !== 'test')
        .map((call) => [JSON.stringify(needsOf(call)) + call.caller, call]),
    );
    for (const grant of inUse) {
      const others = all.filter((other) => other !== grant && other.name === grant.name);
      // A role that has lost its only grant must still be judged.
      others.push({ ...grant, action: 'none' });
      expect(judgeCalls(others, [...kinds.values()]).denied[0]).toContain(
        `${grant.name} ${grant.action} `,
      );
    }
  });

  test.each([
    ['leg', 's3', 'PutObject', { Bucket: 'storagebucket', Key: 'reports/run/report.html' }],
    ['leg', 's3', 'PutObject', { Bucket: 'another', Key: 'journals/run/0' }],
    ['leg', 'dynamodb', 'Query', { TableName: 'storagetable' }],
    ['sweep', 'dynamodb', 'Scan', { TableName: 'storagetable', IndexName: 'active' }],
    ['analysis', 'sqs', 'SendMessage', { QueueUrl: '/legqueue' }],
    ['start', 'sts', 'POST /', ''],
  ])('%s is denied %s %s on %j', (caller, service, operation, input) => {
    expect(judgeCalls(grants(), [{ caller, service, operation, input }]).denied).toHaveLength(1);
  });

  test('each grant was used by a scenario, or has a reason', () => {
    const isExplained = (grant) => Object.values(UNUSED).some((pattern) => pattern.test(grant));
    expect(judgeCalls(grants(), calls).unused.filter((grant) => !isExplained(grant))).toEqual([]);
  });
}
