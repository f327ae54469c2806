import type { Blobs } from '../../platform/ports.js';
import type { ScopeState } from '../frontier/scope.js';
import { checkpointBytes, parseGzippedJson, writeGzippedJson } from '../gzipped-json.js';
import type { Span } from '../journal.js';
import type { Round, RunRecord } from '../run/record.js';
import type { Task } from '../task.js';
import type { TrafficState } from '../traffic.js';

const FORMAT_VERSION = 1;
/** Tells their names from those of the checkpoints. */
export const ROUND_FILES_START = 'round-';

/** What every worker of a round starts from. */
export interface Briefing {
  scope: ScopeState;
  traffic: TrafficState;
}

/** What a leg hands out to a round's workers. They lie beside the run's checkpoints. */
export class RoundFiles {
  readonly #blobs: Blobs;
  readonly #prefix: string;

  constructor(blobs: Blobs, runId: string, roundId: string) {
    this.#blobs = blobs;
    this.#prefix = `journals/${runId}/${ROUND_FILES_START}${roundId}`;
  }

  async write(briefing: Briefing, slices: readonly Task[][]): Promise<void> {
    const put = (part: number | 'briefing', content: object) => {
      const json = JSON.stringify({ formatVersion: FORMAT_VERSION, ...content });
      return writeGzippedJson(this.#blobs, this.#keyOf(part), json);
    };
    await Promise.all([
      put('briefing', briefing),
      ...slices.map((tasks, slice) => put(slice, { tasks })),
    ]);
  }

  async briefing(): Promise<Briefing> {
    return (await this.#read('briefing')) as Briefing;
  }

  async tasksOf(slice: number): Promise<Task[]> {
    return ((await this.#read(slice)) as { tasks: Task[] }).tasks;
  }

  async remove({ slices }: Round): Promise<void> {
    const parts = ['briefing' as const, ...slices.keys()];
    await Promise.all(parts.map((part) => this.#blobs.remove(this.#keyOf(part))));
  }

  async #read(part: number | 'briefing'): Promise<unknown> {
    const key = this.#keyOf(part);
    return parseGzippedJson(key, await checkpointBytes(this.#blobs, key), FORMAT_VERSION);
  }

  #keyOf(part: number | 'briefing'): string {
    return `${this.#prefix}-${part}.json.gz`;
  }
}

/** Begins the owner of each span that a slice's workers write. */
export function spanPrefixOf(roundId: string, slice: number): string {
  return `${roundId}-${slice}-`;
}

export function spansOfSlice({ journal }: RunRecord, roundId: string, slice: number): Span[] {
  return journal.spans.filter(({ owner }) => owner.startsWith(spanPrefixOf(roundId, slice)));
}
