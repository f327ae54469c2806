import type { Pacer } from '../../fetch/pacer.js';
import type { Platform } from '../../platform/ports.js';
import { sleep } from '../../platform/time.js';
import { hostOf } from '../../scope/url.js';
import type { Settings } from '../../settings/settings.js';
import { accountOf, type RunRecord } from '../run/record.js';
import type { Traffic } from '../traffic.js';
import { nextLookAt, portionOf, type Member } from './division.js';
import { hostRecord, sharedNameOf, type HostRecord, type Refusal } from './record.js';

/** Bounds the cost of a run over many subdomains. Further hosts get the run's own speed. */
const MOST_HOSTS_SHARED = 10;
const INACTIVE = { active: false };

export type Sharer = Pick<RunRecord, 'runId' | 'account' | 'settings'>;

/** One of a run's `count` workers, which together get what the run would. */
export interface Part {
  index: number;
  count: number;
}

function firstUrlsOf(settings: Settings): string[] {
  const { startUrls, sitemapUrls, feedUrls, listUrls, pinnedUrls } = settings;
  return startUrls.length > 0
    ? startUrls
    : [sitemapUrls, feedUrls, listUrls, pinnedUrls].flatMap((urls) => urls.slice(0, 1));
}

function refusalOf({ pace }: Pacer): Refusal | null {
  const { refusedAt: at, backOffMs, heldUntil = 0 } = pace;
  return at === undefined ? null : { at, backOffMs, heldUntil };
}

function merged(one: Refusal | null, other: Refusal | null): Refusal | null {
  if (one === null || other === null) return one ?? other;
  const heldUntil = Math.max(one.heldUntil, other.heldUntil);
  const latest = other.at > one.at ? other : one;
  return latest.heldUntil === heldUntil ? latest : { ...latest, heldUntil };
}

/**
 * Keeps a leg to its portion of each internal host's rate, and has it back off with the others.
 * It never throws: while the store fails, the leg goes on at the rate that it last had.
 */
export class HostShare {
  readonly #platform: Platform;
  readonly #run: Sharer;
  readonly #traffic: Traffic;
  readonly #id: string;
  readonly #parts: number;
  /** By shared name: the latest refusal that has been heeded or told. */
  readonly #hosts = new Map<string, Refusal | null>();
  #joinedAt = 0;
  #looking: Promise<unknown> = Promise.resolve();
  #cancel: (() => void) | undefined;
  #hasLeft = false;

  constructor(platform: Platform, run: Sharer, traffic: Traffic, part?: Part) {
    this.#platform = platform;
    this.#run = run;
    this.#traffic = traffic;
    this.#id = part === undefined ? run.runId : `${run.runId}/${part.index}`;
    this.#parts = part?.count ?? 1;
  }

  /** Does `work` as a member, once the others have made room: within two checkpoint intervals. */
  async during<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const { clock } = this.#platform;
    try {
      const waitMs = Math.ceil((await this.join()) - clock.now());
      if (waitMs > 0) {
        this.#traffic.spend('speedSetting', waitMs);
        await sleep(clock, waitMs, signal);
      }
      return await work();
    } finally {
      await this.leave();
    }
  }

  /** Returns the time from which there is room for this member. */
  async join(): Promise<number> {
    const { settings } = this.#run;
    this.#traffic.divideAmong(this.#parts);
    const firstUrls = new Map(firstUrlsOf(settings).map((url) => [hostOf(url), url]));
    for (const url of firstUrls.values()) this.#traffic.pacerFor(url, true);
    this.#joinedAt = this.#platform.clock.now();
    const from = await this.#lookAtAll();
    this.#scheduleLook();
    return from;
  }

  /** Tells and takes news ahead of the next look: one read a host, and a write only on news. */
  async sync(): Promise<void> {
    this.#looking = this.#looking.then(() => (this.#hasLeft ? 0 : this.#lookAtAll()));
    await this.#looking;
  }

  async leave(): Promise<void> {
    this.#hasLeft = true;
    this.#cancel?.();
    await this.#looking;
    const leaving = [...this.#hosts.keys()].map((name) =>
      this.#recordOf(name).update((found) => found && this.#without(found, name), INACTIVE),
    );
    // A member that could not leave lapses.
    await Promise.allSettled(leaving);
  }

  #scheduleLook(): void {
    if (this.#hasLeft) return;
    const { clock, timing } = this.#platform;
    const waitMs = nextLookAt(this.#joinedAt, clock.now(), timing.checkpointMs) - clock.now();
    // A timer that fires a moment early would be followed by another at once.
    this.#cancel = clock.after(waitMs + 2, () => {
      void this.sync().then(() => this.#scheduleLook());
    });
  }

  async #lookAtAll(): Promise<number> {
    for (const host of this.#traffic.internalPacers.keys()) {
      if (this.#hosts.size >= MOST_HOSTS_SHARED) break;
      if (!this.#hosts.has(sharedNameOf(host))) this.#hosts.set(sharedNameOf(host), null);
    }
    const looks = [...this.#hosts.keys()].map((name) => this.#lookAt(name).catch(() => 0));
    return Math.max(0, ...(await Promise.all(looks)));
  }

  async #lookAt(name: string): Promise<number> {
    const { clock, timing, processes } = this.#platform;
    const { speed } = this.#run.settings;
    const wish = { speed: speed === 'max' ? null : speed, parts: this.#parts };
    let portion = { rate: wish.speed, from: 0 };
    const { refusal } = await this.#recordOf(name).update((found) => {
      const now = clock.now();
      const rest = this.#without(found, name);
      const held = found?.members.find((member) => this.#isOurs(member, now));
      portion = portionOf(wish, held, rest.members, { now, intervalMs: timing.checkpointMs });
      const isCurrent = held?.rate === portion.rate && held.expiresAt - now > timing.leaseMs / 2;
      if (isCurrent && found?.refusal === rest.refusal) return found;
      const member = {
        id: this.#id,
        ...wish,
        rate: portion.rate,
        joinedAt: this.#joinedAt,
        expiresAt: now + timing.leaseMs,
        process: processes.self,
      };
      return { ...rest, members: [...rest.members, member] };
    }, INACTIVE);

    const known = this.#hosts.get(name);
    const isNews = refusal?.at !== known?.at || refusal?.heldUntil !== known?.heldUntil;
    // An older one has been recovered from, unless its Retry-After is still running.
    const mattersUntil = refusal && Math.max(refusal.heldUntil, refusal.at + timing.leaseMs);
    this.#hosts.set(name, refusal);
    for (const pacer of this.#pacersOf(name)) {
      const from = portion.from > clock.now() ? portion.from : 0;
      pacer.keepTo((portion.rate ?? Infinity) * this.#parts, from);
      if (refusal !== null && isNews && (mattersUntil ?? 0) > clock.now())
        pacer.heed(refusal, clock.now());
    }
    return portion.from;
  }

  /** An entry that an earlier leg of this run left behind is not: its room may have gone unused. */
  #isOurs({ id, joinedAt, expiresAt }: Member, now: number): boolean {
    return id === this.#id && joinedAt === this.#joinedAt && expiresAt > now;
  }

  /** The record without this member or those that have lapsed, and with its latest refusal. */
  #without(found: HostRecord | null, name: string): HostRecord {
    const { clock, processes } = this.#platform;
    const now = clock.now();
    const isGone = (process: string | null) =>
      process !== null && process !== processes.self && processes.isGone(process);
    const members = (found?.members ?? []).filter(
      ({ id, expiresAt, process }) => id !== this.#id && expiresAt > now && !isGone(process),
    );
    const refusals = this.#pacersOf(name).map(refusalOf);
    return { members, refusal: refusals.reduce(merged, found?.refusal ?? null), writtenAt: now };
  }

  #pacersOf(name: string): Pacer[] {
    return [name, `www.${name}`].flatMap((host) => this.#traffic.internalPacers.get(host) ?? []);
  }

  #recordOf(name: string) {
    return hostRecord(this.#platform.records, accountOf(this.#run), name);
  }
}
