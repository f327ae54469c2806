import type { Failure } from '../facts/exchange.js';
import type { RunRecord } from './run/record.js';
import { DEATHS_TO_SKIP } from './run/transitions.js';
import type { Task } from './task.js';

export const CRASHED_CRAWLER: Failure = {
  kind: 'crashed-crawler',
  detail: `the crawler died ${DEATHS_TO_SKIP} times while fetching only this URL`,
};

/**
 * After a crash without progress, a leg fetches its first URLs one at a time and commits each
 * one's name beforehand, so that a page which kills it can be told from bad luck.
 */
export class Isolation {
  #triesLeft: number;
  #suspect: RunRecord['suspect'];

  constructor({
    attempts,
    suspect,
    settings,
  }: Pick<RunRecord, 'attempts' | 'suspect' | 'settings'>) {
    // Wide enough for all that the leg before could have had in flight.
    this.#triesLeft = attempts > 1 || suspect !== null ? 2 * settings.concurrency : 0;
    this.#suspect = suspect;
  }

  get isOn(): boolean {
    return this.#triesLeft > 0;
  }

  get suspect(): RunRecord['suspect'] {
    return this.#suspect;
  }

  isCulprit({ key }: Task): boolean {
    return this.#suspect?.key === key && this.#suspect.deaths >= DEATHS_TO_SKIP;
  }

  watch({ key }: Task): void {
    const deaths = this.#suspect?.key === key ? this.#suspect.deaths : 0;
    this.#suspect = { key, deaths, isInFlight: true };
  }

  noteTry(): void {
    this.#triesLeft -= 1;
    this.#suspect = null;
  }
}
