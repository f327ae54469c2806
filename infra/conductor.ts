import { ArnFormat, Stack, Validations } from 'aws-cdk-lib';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { CfnScheduleGroup } from 'aws-cdk-lib/aws-scheduler';
import { DefinitionBody, StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { definitionOf } from './definition.js';
import type { Handler } from './handler.js';

interface Tasks {
  steps: Handler;
  worker: Handler;
  render: Handler | undefined;
}

/** The state machine, and the group of triggers that start it. */
export class Conductor extends Construct {
  /** Made from a name, as the function that the machine calls must know it too. */
  readonly stateMachineArn: string;
  readonly triggerGroup: string;
  readonly triggerArns: string;
  readonly triggerRole: Role;
  readonly #name: string;

  constructor(scope: Construct, id: string, name: string) {
    super(scope, id);
    const stack = Stack.of(this);
    this.#name = name;
    this.stateMachineArn = stack.formatArn({
      service: 'states',
      resource: 'stateMachine',
      resourceName: name,
      arnFormat: ArnFormat.COLON_RESOURCE_NAME,
    });
    this.triggerGroup = new CfnScheduleGroup(this, 'Triggers', { name }).ref;
    this.triggerArns = stack.formatArn({ service: 'scheduler', resource: `schedule/${name}/*` });
    this.triggerRole = new Role(this, 'TriggerRole', {
      assumedBy: new ServicePrincipal('scheduler.amazonaws.com', {
        conditions: { StringEquals: { 'aws:SourceAccount': stack.account } },
      }),
    });
    this.triggerRole.addToPolicy(
      new PolicyStatement({
        actions: ['states:StartExecution'],
        resources: [this.stateMachineArn],
      }),
    );
  }

  stateMachineOver({ steps, worker, render }: Tasks): StateMachine {
    const stack = Stack.of(this);
    const functions = {
      steps: steps.function.functionArn,
      worker: worker.function.functionArn,
      ...(render && { render: render.function.functionArn }),
    };
    const workerSeconds = worker.function.timeout?.toSeconds() ?? 0;
    const machine = new StateMachine(this, 'Machine', {
      stateMachineName: this.#name,
      definitionBody: DefinitionBody.fromString(
        JSON.stringify(definitionOf({ functions, workerSeconds, partition: stack.partition })),
      ),
    });
    machine.addToRolePolicy(
      new PolicyStatement({
        actions: ['lambda:InvokeFunction'],
        resources: Object.values(functions),
      }),
    );
    const reason =
      "An execution's history is kept for 90 days, and each step logs under the run's id.";
    Validations.of(machine).acknowledge(
      { id: 'AwsSolutions-SF1', reason },
      { id: 'AwsSolutions-SF2', reason },
    );
    return machine;
  }
}
