import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { clientOf } from '../../support/api.js';
import { readOutput } from '../../support/command.js';
import { scratchDir } from '../../support/scratch.js';
import { Clock } from './clock.js';
import { answerInvoke } from './control-plane.js';
import { startEmulators } from './emulators.js';
import { EventSource } from './event-source.js';
import { Invocation } from './invocation.js';
import { Machine } from './machine.js';
import { createResources } from './resources.js';
import { nameIn } from './template.js';

/** One deployment of a template on fresh emulators. No message moves until a test lets it. */
export class Cloud {
  clock = new Clock();
  invocations = [];
  /** By the name of the function, such as start, leg or leg-eu-west-1. */
  functions = {};
  sources = {};
  /** Gets each function's name and event, just before it is invoked. */
  beforeInvoke = undefined;
  #isClosed = false;

  /** The proxy, the gateway and moto outlive it, and with them the functions' warm containers. */
  static async deploy(template, { proxy, gateway, moto }) {
    Object.assign(proxy, { calls: [], intercept: undefined });
    const emulators = await startEmulators(proxy);
    await createResources(template, emulators);
    return new Cloud(template, emulators, gateway, moto);
  }

  constructor(template, emulators, gateway, moto) {
    this.template = template;
    this.emulators = emulators;
    this.proxy = emulators.proxy;
    this.proxy.onInvoke = (call) => answerInvoke(this, call);
    this.machine = moto && new Machine(this, moto);
    const [{ IntegrationUri }] = template.all('AWS::ApiGatewayV2::Integration');
    const invoke = (event) => this.invoke(nameIn(IntegrationUri), event);
    this.gateway = Object.assign(gateway, { invoke, renamed: {} });
    for (const fn of template.all('AWS::Lambda::Function')) {
      const access = emulators.environmentOf(fn.name, fn.region);
      const environment = { ...fn.Environment.Variables, ...access };
      this.functions[fn.name] = { ...fn, environment, codeFolder: template.codeFolderOf(fn) };
    }
    for (const mapping of template.all('AWS::Lambda::EventSourceMapping'))
      this.sources[mapping.FunctionName] = new EventSource(mapping, emulators, this.invoke);
  }

  invoke = (name, event, options = {}) => {
    if (this.#isClosed) throw new Error('The test is over.');
    this.beforeInvoke?.(name, event);
    this.invocations.push(new Invocation(this.functions[name], event, this.clock, options));
    return this.invocations.at(-1);
  };

  /** Takes a limit out of the functions' environment, which leaves them its default. */
  unsetLimit(name) {
    this.setLimit(name, undefined);
  }

  /** For the invocations to come. */
  setLimit(name, value) {
    for (const { environment } of Object.values(this.functions)) {
      const limits = { ...JSON.parse(environment.LEGWORK_LIMITS), [name]: value };
      environment.LEGWORK_LIMITS = JSON.stringify(limits);
    }
  }

  async resultOf(invocation) {
    const { ended, result, error } = await (invocation.settled ?? invocation.done);
    if (ended === 'returned') return result;
    throw new Error(`${invocation.name} ${ended}: ${error ?? invocation.stderr}`);
  }

  /** Starts a full-speed audit that stays on the site, and returns its id. */
  async start({ origin }, settings = {}) {
    const event = { startUrls: [origin], speed: 'max', external: false, ...settings };
    const { runId, error } = await this.resultOf(this.invoke('start', event));
    if (error !== undefined) throw new Error(error);
    return runId;
  }

  admin(command) {
    return this.resultOf(this.invoke('admin', command));
  }

  /** Makes a key as the operator would. `ask` takes `'POST /v1/audits'` and a body. */
  async caller() {
    const holder = { name: 'Owner', email: 'owner@example.com' };
    const { token } = await this.admin({ command: 'keys create', ...holder });
    const send = clientOf(this.gateway.url, token);
    const ask = async (line, body = undefined) => {
      const reply = await send(line, body);
      if (reply.status >= 400) throw new Error(`${line}: ${reply.text}`);
      return reply.body;
    };
    return { token, send, ask };
  }

  /** Fires the rule that has this function as its target, and returns the invocation when it is over. */
  async fireRule(name) {
    const targets = this.template.all('AWS::Events::Rule').flatMap(({ Targets }) => Targets);
    const { Arn } = targets.find((target) => nameIn(target.Arn) === name);
    const event = { source: 'aws.events', 'detail-type': 'Scheduled Event', detail: {} };
    const invocation = this.invoke(nameIn(Arn), event);
    await this.resultOf(invocation);
    return invocation;
  }

  sweep() {
    return this.fireRule('sweep');
  }

  async send(name, message) {
    const { QueueUrl } = this.sources[name];
    await this.emulators.sqs.sendMessage({ QueueUrl, MessageBody: JSON.stringify(message) });
  }

  async until(condition, everyMs = 100) {
    while (!(await condition())) {
      const [failure] = Object.values(this.sources).flatMap(({ failures }) => failures);
      if (failure !== undefined) throw failure;
      if (this.#isClosed) throw new Error('The test is over.');
      await sleep(everyMs);
    }
  }

  async record(runId) {
    const { Item } = await this.emulators.dynamodb.getItem({
      TableName: this.template.outputs.TableName.Value,
      Key: { collection: { S: 'runs' }, id: { S: runId } },
    });
    return JSON.parse(Item.body?.S ?? (await this.object(Item.bodyBlob.S)));
  }

  async keysUnder(Prefix) {
    const Bucket = this.template.outputs.BucketName.Value;
    const { Contents = [] } = await this.emulators.s3.listObjectsV2({ Bucket, Prefix });
    return Contents.map(({ Key }) => Key);
  }

  poll() {
    for (const source of Object.values(this.sources)) source.poll();
  }

  /** Lets messages flow until the run has ended, and downloads what it published into `dir`. */
  async finish(runId) {
    this.poll();
    await this.until(async () => {
      if (this.invocations.some(({ outcome }) => outcome === undefined)) return false;
      if ((await this.record(runId)).endedAt === null) return false;
      const areIdle = await Promise.all(Object.values(this.sources).map((each) => each.isIdle()));
      return areIdle.every(Boolean);
    });
    const dir = scratchDir();
    for (const key of await this.keysUnder(`reports/${runId}/`))
      fs.writeFileSync(path.join(dir, path.basename(key)), await this.object(key));
    return { dir, ...readOutput(dir) };
  }

  async close() {
    this.#isClosed = true;
    const sources = Object.values(this.sources);
    await Promise.all(sources.map((source) => source.stopPolling()));
    await Promise.all(this.invocations.map((invocation) => invocation.kill()));
    await Promise.all(sources.map((source) => source.drained()));
    await this.emulators.close();
  }

  async object(Key) {
    const Bucket = this.template.outputs.BucketName.Value;
    const { Body } = await this.emulators.s3.getObject({ Bucket, Key });
    return Buffer.from(await Body.transformToByteArray());
  }
}
