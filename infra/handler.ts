import { RemovalPolicy, Validations, type Duration, type Size } from 'aws-cdk-lib';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { bundledCode } from './bundled-code.js';

export type HandlerName =
  | 'Start'
  | 'Leg'
  | 'Worker'
  | 'Render'
  | 'Analysis'
  | 'Sweep'
  | 'Api'
  | 'Conduct'
  | 'Admin'
  | 'Archive';

export interface HandlerSpec {
  description: string;
  timeout: Duration;
  memorySize: number;
  /** x86-64 unless given, which SQLite's binary and Chromium need. */
  architecture?: lambda.Architecture;
  ephemeralStorageSize?: Size;
  /** For asynchronous invocations. */
  retryAttempts?: number;
}

export interface HandlerProps extends HandlerSpec {
  environment: Record<string, string>;
  logRetentionDays: number;
}

/** One of functions/, with a log group and a role of its own. At first it may only write logs. */
export class Handler extends Construct {
  readonly name: HandlerName;
  readonly function: lambda.Function;
  readonly role: Role;

  constructor(scope: Construct, name: HandlerName, { logRetentionDays, ...props }: HandlerProps) {
    super(scope, name);
    this.name = name;
    const logGroup = new LogGroup(this, 'Logs', {
      retention: logRetentionDays,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    this.role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    this.allow(['logs:CreateLogStream', 'logs:PutLogEvents'], [logGroup.logGroupArn]);

    this.function = new lambda.Function(this, 'Function', {
      ...props,
      code: bundledCode(name.toLowerCase()),
      handler: 'index.handler',
      runtime: lambda.Runtime.NODEJS_24_X,
      architecture: props.architecture ?? lambda.Architecture.X86_64,
      role: this.role,
      logGroup,
      // Powertools writes JSON lines itself. In this format Lambda neither wraps nor filters them.
      loggingFormat: lambda.LoggingFormat.TEXT,
    });
    Validations.of(this.function).acknowledge({
      id: 'AwsSolutions-L1',
      reason: 'The runtime is pinned to a supported release, and moves with a release of Legwork.',
    });
  }

  allow(actions: string[], resources: string[], equal?: Record<string, string>): void {
    const conditions = equal && { StringEquals: equal };
    this.role.addToPolicy(new PolicyStatement({ actions, resources, conditions }));
  }
}
