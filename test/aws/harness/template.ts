import fs from 'node:fs';
import path from 'node:path';
import { startProcess } from '../../support/command.js';
import { scratchDir } from '../../support/scratch.js';
import { ACCOUNT, OFFLINE, REGION } from './emulators.js';

/** Runs the CDK app into a folder outside the checkout, where no node_modules is in reach. */
export async function synthesize(settings, apiEndpoint) {
  const dir = scratchDir();
  const env = {
    ...OFFLINE,
    PATH: process.env.PATH,
    CDK_OUTDIR: dir,
    CDK_DEFAULT_REGION: REGION,
    CDK_CONTEXT_JSON: JSON.stringify({ legwork: settings }),
  };
  const app = path.resolve('dist', 'infra', 'main.js');
  const { code, stderr } = await startProcess(process.execPath, [app], { env }).done;
  if (code !== 0) throw new Error(`Synthesis failed: ${stderr}`);
  const read = (name) => JSON.parse(fs.readFileSync(path.join(dir, name), 'utf8'));
  const stacks = Object.entries(read('manifest.json').artifacts)
    .filter(([, { type }]) => type === 'aws:cloudformation:stack')
    .map(([name, { environment, properties }]) => {
      const region = nameIn(environment).replace('unknown-region', REGION);
      return { name, region, ...read(properties.templateFile) };
    });
  return new Template(stacks, dir, apiEndpoint);
}

export const queueUrlOf = ({ region, name }) =>
  `https://sqs.${region}.amazonaws.com/${ACCOUNT}/${name}`;

const ARNS = {
  'AWS::DynamoDB::Table': (at, name) => `arn:aws:dynamodb:${at}:table/${name}`,
  'AWS::S3::Bucket': (_at, name) => `arn:aws:s3:::${name}`,
  'AWS::SQS::Queue': (at, name) => `arn:aws:sqs:${at}:${name}`,
  'AWS::Logs::LogGroup': (at, name) => `arn:aws:logs:${at}:log-group:${name}:*`,
  'AWS::IAM::Role': (_at, name) => `arn:aws:iam::${ACCOUNT}:role/${name}`,
  'AWS::Lambda::Function': (at, name) => `arn:aws:lambda:${at}:function:${name}`,
  'AWS::Events::Rule': (at, name) => `arn:aws:events:${at}:rule/${name}`,
  'AWS::StepFunctions::StateMachine': (at, name) => `arn:aws:states:${at}:stateMachine:${name}`,
};

/** `LegQueueDF8AE1B4` is named `legqueue`, and `LegFunction09A0E359` is `leg`, or `leg-eu-west-1`. */
function nameOf({ Resources, region }, logicalId) {
  const { QueueName, StateMachineName, Name } = Resources[logicalId].Properties ?? {};
  const plain = logicalId.replace(/(Function)?[0-9A-F]{8}$/, '').toLowerCase();
  return (
    QueueName ?? StateMachineName ?? Name ?? (region === REGION ? plain : `${plain}-${region}`)
  );
}

export const nameIn = (arnOrUrl) => arnOrUrl.split(/[:/]/).at(-1);

/** Reads synthesized stacks as CloudFormation would. What it does not know, it refuses. */
export class Template {
  #stacks;
  #dir;
  #apiEndpoint;

  constructor(stacks, dir, apiEndpoint) {
    this.#stacks = stacks;
    this.#dir = dir;
    this.#apiEndpoint = apiEndpoint;
  }

  /** The properties of each resource of a type, with its `name` and `region`. */
  all(type) {
    return this.#stacks.flatMap((stack) =>
      Object.entries(stack.Resources)
        .filter(([, { Type }]) => Type === type)
        .map(([id, { Properties }]) => ({
          ...this.#resolve(stack, Properties),
          name: nameOf(stack, id),
          region: stack.region,
        })),
    );
  }

  get outputs() {
    return this.#outputsOf('Legwork', REGION);
  }

  codeFolderOf({ Code }) {
    return path.join(this.#dir, `asset.${path.basename(Code.S3Key, '.zip')}`);
  }

  #outputsOf(name, region) {
    const stack = this.#stacks.find((each) => each.name === name && each.region === region);
    return this.#resolve(stack, stack.Outputs);
  }

  #attribute(stack, id, attribute) {
    const { region, Resources } = stack;
    const name = nameOf(stack, id);
    const { Type } = Resources[id];
    const arn = () => ARNS[Type](`${region}:${ACCOUNT}`, name);
    if (attribute === 'Arn') return arn();
    if (attribute === 'QueueName') return name;
    if (attribute === 'ApiEndpoint') return this.#apiEndpoint;
    if (attribute !== 'Ref') throw new Error(`Cannot resolve ${id}.${attribute}`);
    if (Type === 'AWS::SQS::Queue') return queueUrlOf({ region, name });
    return Type === 'AWS::StepFunctions::StateMachine' ? arn() : name;
  }

  #resolve(stack, value) {
    const resolve = (part) => this.#resolve(stack, part);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(resolve);
    const [[key, argument] = ['']] = Object.entries(value);
    const pseudo = {
      'AWS::AccountId': ACCOUNT,
      'AWS::Region': stack.region,
      'AWS::Partition': 'aws',
      'AWS::URLSuffix': 'amazonaws.com',
    };
    if (key === 'Ref') return pseudo[argument] ?? this.#attribute(stack, argument, 'Ref');
    if (key === 'Fn::GetAtt') return this.#attribute(stack, ...argument);
    if (key === 'Fn::GetStackOutput')
      return this.#outputsOf(argument.StackName, argument.Region)[argument.OutputName].Value;
    if (key === 'Fn::Join') return resolve(argument[1]).join(argument[0]);
    if (key === 'Fn::Sub') return argument.replace(/\$\{(.+?)\}/g, (_, Ref) => resolve({ Ref }));
    if (key.startsWith('Fn::')) throw new Error(`Cannot resolve ${JSON.stringify(value)}`);
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, resolve(part)]));
  }
}
