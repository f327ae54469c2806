import type { Session } from '../fetch/session.js';
import type { Platform } from '../platform/ports.js';
import { sealCookies } from './access.js';
import type { Frontier } from './frontier/frontier.js';
import { Journal, type JournalPointer, type Span } from './journal.js';
import type { RunRecord } from './run/record.js';
import type { RunStore } from './run/store.js';
import type { Checkpoint, LegEnd } from './run/transitions.js';
import type { TaskResult } from './task.js';
import type { Traffic } from './traffic.js';
import { UnsavedResults } from './unsaved-results.js';

type Saveable = Pick<Frontier, 'counts'> & { save(): unknown };

export interface CheckpointerParts<Saved extends Saveable = Frontier> {
  platform: Platform;
  store: RunStore;
  run: RunRecord;
  owner: string;
  frontier: Saved;
  traffic: Traffic;
  session: Session;
  /** The spans that the run's snapshot covers. */
  earlier: Span[];
}

/** Gathers what is new since a leg's last checkpoint, and commits it. */
export class Checkpointer {
  readonly #parts: CheckpointerParts<Saveable>;
  readonly #journal: Journal;
  readonly #unsaved: UnsavedResults;
  #pointer: JournalPointer;

  constructor(parts: CheckpointerParts<Saveable>, isRevival: boolean) {
    const { blobs, gzipAside } = parts.platform;
    this.#parts = parts;
    this.#journal = new Journal(blobs, parts.run.runId, gzipAside);
    this.#pointer = parts.run.journal;
    this.#unsaved = new UnsavedResults(parts.platform, isRevival);
  }

  get dueAt(): number {
    return this.#unsaved.dueAt;
  }

  noteTry(results: readonly TaskResult[]): void {
    this.#unsaved.noteTry(results);
  }

  /** Returns null when the lease is lost. */
  async commit(
    suspect: RunRecord['suspect'],
    counts = this.#parts.frontier.counts,
  ): Promise<RunRecord | null> {
    const { store, owner } = this.#parts;
    const checkpoint = { ...(await this.#writeNews(suspect)), counts };
    const run = await store.apply({ type: 'checkpoint', owner, checkpoint });
    this.#unsaved.noteCommit();
    return run;
  }

  /** The last commit, with a snapshot so that the next leg need not replay this one. */
  async release(end: LegEnd): Promise<RunRecord | null> {
    const { store, owner, frontier, traffic, earlier, platform } = this.#parts;
    const news = await this.#writeNews(null);
    const journal = await this.#journal.snapshot(owner, {
      spans: [...earlier, ...news.journal.spans],
      traffic: traffic.save(platform.clock.now()),
      frontier: frontier.save(),
    });
    return store.apply({ type: 'release', owner, checkpoint: { ...news, journal }, end });
  }

  /** Only after a release has been committed. */
  async dropOldSnapshot(): Promise<void> {
    const { snapshot } = this.#pointer;
    // One that stays costs only space.
    if (snapshot !== null) await this.#journal.removeSnapshot(snapshot).catch(() => undefined);
  }

  async #writeNews(suspect: RunRecord['suspect']): Promise<Checkpoint> {
    const { owner, frontier, traffic, platform } = this.#parts;
    const { counts } = frontier;
    const results = this.#unsaved.take();
    const progressed = results !== null;
    if (progressed) {
      const delta = { traffic: traffic.save(platform.clock.now()), results };
      this.#pointer = await this.#journal.append(this.#pointer, owner, delta);
    }
    const cookies = sealCookies(this.#parts.session, platform.secrets);
    const pulse = traffic.takePulse(platform.clock.now());
    return { journal: this.#pointer, counts, cookies, suspect, pulse, progressed };
  }
}
