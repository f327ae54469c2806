import fs from 'node:fs';
import { Container } from './container.js';

/**
 * One invocation of a bundled handler. `done` gives how it `ended`: returned (with `result`),
 * threw (with `error`), timed-out or died.
 */
export class Invocation {
  stdout = '';
  stderr = '';
  outcome = undefined;
  /** What was in /tmp when it had answered. */
  leftInTmp = [];
  /** Real time, without the loading of the code. */
  beganAt = NaN;
  ms = NaN;
  cpuMs = NaN;
  /** Of its process, since that started. */
  peakMb = undefined;
  #container;
  #clock;
  #deadline = Infinity;
  #timer;
  #answer;
  #streamsEnded = 0;
  /** Set once it is being killed. */
  #fate;
  #isFrozen = false;
  #awaitingSkip = [];
  #finish;

  constructor(fn, event, clock, { timeoutSeconds = fn.Timeout, heapMb = fn.MemorySize } = {}) {
    this.name = fn.name;
    this.event = event;
    this.#clock = clock;
    this.#container = Container.for(this, fn, heapMb);
    const stopListening = clock.onSkip(() => this.#followClock());
    this.done = new Promise((resolve) => {
      this.#finish = (outcome) => {
        this.ms = Date.now() - this.beganAt;
        stopListening();
        clearTimeout(this.#timer);
        this.#container.guest = null;
        resolve((this.outcome = outcome));
      };
    });
    this.#container.ready.then(() => this.#begin(timeoutSeconds));
  }

  kill(ended = 'died') {
    if (this.outcome === undefined) this.#fate ??= { ended };
    this.#signal('SIGKILL');
    return this.done;
  }

  freeze() {
    this.#isFrozen = true;
    this.#signal('SIGSTOP');
  }

  thaw() {
    this.#isFrozen = false;
    this.#signal('SIGCONT');
  }

  onOutput(stream, text) {
    this[stream] += text.replace('\0', '');
    if (text.includes('\0')) this.#streamsEnded += 1;
    this.#finishIfAnswered();
  }

  onMessage(message) {
    if (message === 'skipped') this.#awaitingSkip.shift()?.();
    else ({ answer: this.#answer, cpuMs: this.cpuMs, peakMb: this.peakMb } = message);
    this.#finishIfAnswered();
  }

  onDeath() {
    this.#finish(this.#fate ?? { ended: 'died' });
  }

  #finishIfAnswered() {
    if (this.#answer === undefined || this.#streamsEnded < 2 || this.#fate) return;
    this.leftInTmp = fs.readdirSync(this.#container.tmpDir);
    this.#finish(this.#answer);
  }

  #signal(name) {
    if (this.outcome === undefined) this.#container.child.kill(name);
  }

  /** As on Lambda, the time-out does not count the loading of the code. */
  #begin(timeoutSeconds) {
    if (this.#fate) return;
    const { skippedMs } = this.#clock;
    this.beganAt = Date.now();
    this.#deadline = this.#clock.now() + timeoutSeconds * 1000;
    this.#container.child.send({ event: this.event, deadline: this.#deadline, skippedMs });
    this.#armTimer();
  }

  #armTimer() {
    clearTimeout(this.#timer);
    const leftMs = Math.max(0, this.#deadline - this.#clock.now());
    this.#timer = setTimeout(() => this.kill('timed-out'), leftMs);
  }

  async #followClock() {
    if (this.#deadline === Infinity) return;
    this.#armTimer();
    if (this.#deadline <= this.#clock.now()) return this.done;
    const hasSkipped = new Promise((resolve) => this.#awaitingSkip.push(resolve));
    this.#container.child.send({ skippedMs: this.#clock.skippedMs });
    if (!this.#isFrozen) await Promise.race([hasSkipped, this.done]);
  }
}
