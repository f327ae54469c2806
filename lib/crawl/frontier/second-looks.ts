import type { HostFacts } from '../../facts/crawl.js';
import { MAX_REDIRECT_HOPS } from '../../facts/exchange.js';
import { hostOf, urlKey } from '../../scope/url.js';
import { newTask, type Task } from '../task.js';
import type { Leads } from './leads.js';

interface Redirect {
  url: string;
  to: string;
  setsCookie: boolean;
}

interface HostWatch {
  lastServed: string | null;
  refusedInARow: number;
  lockout: HostFacts['lockout'];
}

export interface SecondLooksState {
  due: Task[];
  redirects: Redirect[];
  revisited: string[];
  hosts: [string, HostWatch][];
}

const REFUSALS_BEFORE_WITNESS = 20;

function isRefusal(status: number | null): status is 401 | 403 {
  return status === 401 || status === 403;
}

/** The two cases in which a page is asked for again before its answer is believed. */
export class SecondLooks {
  readonly #offer: (task: Task) => void;
  readonly #due: Task[];
  readonly #redirects: Map<string, Redirect>;
  readonly #revisited: Set<string>;
  readonly #hosts: Map<string, HostWatch>;

  constructor(offer: (task: Task) => void, saved?: SecondLooksState) {
    this.#offer = offer;
    this.#due = saved?.due ?? [];
    this.#redirects = new Map(saved?.redirects.map((hop) => [urlKey(hop.url), hop]));
    this.#revisited = new Set(saved?.revisited);
    this.#hosts = new Map(saved?.hosts);
    for (const task of this.#due) offer(task);
  }

  get hasLockout(): boolean {
    return [...this.#hosts.values()].some(({ lockout }) => lockout !== null);
  }

  head(): Task | undefined {
    return this.#due[0];
  }

  isDue(key: string): boolean {
    return this.#due.some((task) => task.key === key);
  }

  /** Takes each page, in crawl order. */
  notice(url: string, leads: Leads): void {
    this.#watchRefusals(url, leads.status);
    if (leads.redirectTo === null) return;
    const hop = { url, to: leads.redirectTo, setsCookie: leads.setsCookie };
    this.#redirects.set(urlKey(url), hop);
    const loop = this.#loopThrough(hop);
    // A page that redirects to itself has had its cookie sent back within its visit.
    if (loop.length < 2 || !loop.some(({ setsCookie }) => setsCookie)) return;
    for (const member of loop) this.#schedule(newTask('cookie-page', member.url, 0, true));
  }

  finish(status: number | null): void {
    const task = this.#due.shift();
    if (task?.kind === 'cookie-page') this.#revisited.add(urlKey(task.url));
    if (task?.kind === 'witness' && isRefusal(status)) {
      this.#watchOf(task.url).lockout = { witnessUrl: task.url, status };
    }
  }

  /** The URL keys of the pages whose facts are those of a `cookie-page` result. */
  get revisited(): ReadonlySet<string> {
    return this.#revisited;
  }

  lockoutOf(host: string): HostFacts['lockout'] {
    return this.#hosts.get(host)?.lockout ?? null;
  }

  save(): SecondLooksState {
    return {
      due: this.#due,
      redirects: [...this.#redirects.values()],
      revisited: [...this.#revisited],
      hosts: [...this.#hosts],
    };
  }

  #loopThrough(last: Redirect): Redirect[] {
    const loop: Redirect[] = [];
    for (let hop: Redirect | undefined = last; loop.length <= MAX_REDIRECT_HOPS;) {
      hop = this.#redirects.get(urlKey(hop.to));
      if (hop === undefined) break;
      loop.push(hop);
      if (hop === last) return loop;
    }
    return [];
  }

  #watchRefusals(url: string, status: number | null): void {
    const watch = this.#watchOf(url);
    if (status === 200) watch.lastServed = url;
    watch.refusedInARow = isRefusal(status) ? watch.refusedInARow + 1 : 0;
    // At 20, 40, 80 and so on: a large protected section costs few extra requests.
    const isDue = Number.isInteger(Math.log2(watch.refusedInARow / REFUSALS_BEFORE_WITNESS));
    if (!isDue || watch.refusedInARow < REFUSALS_BEFORE_WITNESS) return;
    if (watch.lastServed === null || watch.lockout !== null) return;
    const task = newTask('witness', watch.lastServed, 0, true);
    this.#schedule({ ...task, key: `${task.key} ${watch.refusedInARow}` });
  }

  #watchOf(url: string): HostWatch {
    const host = hostOf(url);
    const watch = this.#hosts.get(host) ?? { lastServed: null, refusedInARow: 0, lockout: null };
    this.#hosts.set(host, watch);
    return watch;
  }

  #schedule(task: Task): void {
    this.#due.push(task);
    this.#offer(task);
  }
}
