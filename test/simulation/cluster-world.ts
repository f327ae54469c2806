import { crawlSlice } from '../../lib/crawl/cluster/worker.js';
import { runLeg } from '../../lib/crawl/leg.js';
import { RunStore } from '../../lib/crawl/run/store.js';
import { sleep } from '../../lib/platform/time.js';
import { spawnProcess } from './process.js';
import { World } from './world.js';

/** As in infra/definition.ts. */
const TRIES = 13;
/** What a step of the state machine, or a message, takes. */
const HOP_MS = 200;

/** A world whose legs may fan out. It plays the state machine's Map, with its retries. */
export class ClusterWorld extends World {
  maxWorkers = 4;
  isMachineDown = false;
  /** Each has its `slices`, the `tries` at each, and when it began and ended. */
  rounds = [];
  #processes = 0;

  constructor(routes, latencyMs) {
    super(routes, latencyMs);
    this.timing = { ...this.timing, checkpointMs: 20_000 };
  }

  async start(input) {
    await super.start({ probes: false, ...input });
    await new RunStore(this.operator.platform, this.runId).apply({ type: 'serve' });
    return this;
  }

  deliver(message) {
    if (message.step !== 'leg') return super.deliver(message);
    this.#leg(message).catch((error) => this.errors.push(error));
  }

  async #leg(message) {
    await sleep(this.clock, HOP_MS);
    const { kind, run } = await this.#invoke('leg', (engine) => runLeg(engine, message.runId));
    this.outcomes.push(kind);
    if (kind === 'chain-ended') this.deliver(message);
    if (kind === 'fanned-out' && !this.isMachineDown) await this.#fanOut(run);
  }

  async #fanOut({ runId, round: { id: roundId, slices } }) {
    await sleep(this.clock, HOP_MS);
    const round = { slices: slices.length, tries: slices.map(() => 0), from: this.clock.now() };
    this.rounds.push(round);
    const iterate = async (_, slice) => {
      const work = (engine) => crawlSlice(engine, { runId, roundId, slice });
      while (round.tries[slice]++ < TRIES && (await this.#invoke(`worker-${slice}`, work)).hasDied)
        await sleep(this.clock, 1000);
    };
    await Promise.all(slices.map(iterate));
    round.until = this.clock.now();
    const store = new RunStore(this.operator.platform, runId);
    const { state } = (await store.apply({ type: 'end-round', roundId })) ?? this.run;
    if (state === 'crawling') this.deliver({ runId, step: 'leg' });
    if (state === 'analysing') this.deliver({ runId, step: 'analysis' });
  }

  #invoke(role, work) {
    return new Promise((resolve, reject) => {
      const engine = spawnProcess(this, `${role} ${this.#processes++}`, (call) => {
        const fault = this.faultAt(call);
        if (fault?.kind === 'crash') resolve({ hasDied: true });
        return fault;
      });
      engine.platform.maxWorkers = this.maxWorkers;
      work(engine).then(resolve, (error) =>
        error.message === 'injected' ? resolve({ hasDied: true }) : reject(error),
      );
    });
  }
}
