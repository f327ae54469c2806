import { FINDINGS, MUTED, narrowed } from '../results/schema.js';
import { streamRows } from '../results/select.js';
import type { RunView } from './run-view.js';

/** The pairs of code and URL among a run's findings. A URL's key is held once, however many it is in. */
export class Pairs {
  readonly #numbers = new Map<string, number>();
  /** By code, then by the key's number. */
  readonly #counts = new Map<string, Map<number, number>>();

  constructor(view: RunView) {
    for (const table of [narrowed(FINDINGS, ['code', 'url']), narrowed(MUTED, ['code', 'url'])]) {
      for (const { code, url } of streamRows(view.file.database, table)) {
        this.#add(code, view.keyOf(url), table.name === MUTED.name ? 0 : 1);
      }
    }
  }

  /** A muted finding is still there, so neither muting nor unmuting is a change. */
  has(code: string, key: string): boolean {
    return this.#counts.get(code)?.has(this.#numbers.get(key) ?? -1) ?? false;
  }

  /** Of the findings that are not muted. */
  countOf(code: string, key: string): number {
    return this.#counts.get(code)?.get(this.#numbers.get(key) ?? -1) ?? 0;
  }

  #add(code: string, key: string, count: number): void {
    let number = this.#numbers.get(key);
    if (number === undefined) this.#numbers.set(key, (number = this.#numbers.size));
    let counts = this.#counts.get(code);
    if (counts === undefined) this.#counts.set(code, (counts = new Map<number, number>()));
    counts.set(number, (counts.get(number) ?? 0) + count);
  }
}
