import { isSettled } from '../../crawl/run/record.js';
import { RunStore } from '../../crawl/run/store.js';
import type { Platform } from '../../platform/ports.js';
import { MINUTE } from '../../platform/time.js';
import { InputError } from '../../settings/parse.js';
import { Refusal } from '../refusal.js';
import { positionOf } from '../run-index.js';
import { bodyOf, recordsIn, VersionedRecord } from '../../platform/versioned-record.js';
import { costOf } from './cost.js';

// A start holds a credit under its run's id. Whoever next looks at the account turns the holds of
// ended runs into charges, or frees them. A hold goes and the balance falls in one write, and the
// ledger's entry is keyed by the run, so nothing is charged twice, whatever crashes in between.

const FORMAT_VERSION = 1;
/** By then, a start that has stored no run never will. */
const ABANDONED_AFTER_MS = 20 * MINUTE;

interface Hold {
  runId: string;
  at: number;
}

interface Purse {
  /** Null is unlimited. */
  balance: number | null;
  spent: number;
  holds: Hold[];
}

export interface Credits extends Omit<Purse, 'holds'> {
  held: number;
  available: number | null;
}

export type LedgerEntry = { at: string } & (
  | { kind: 'charge'; runId: string; credits: number }
  | { kind: 'balance-set'; balance: number | null }
);

const UNLIMITED: Purse = { balance: null, spent: 0, holds: [] };

async function changePurse(
  { records }: Platform,
  account: string,
  change: (purse: Purse) => Purse,
): Promise<Purse> {
  const key = { collection: 'credits', id: account };
  const changed = await new VersionedRecord<Purse>(records, key, FORMAT_VERSION).update(
    (stored) => {
      const purse = change(stored ?? UNLIMITED);
      return purse === UNLIMITED ? null : purse;
    },
    { active: false },
  );
  return changed ?? UNLIMITED;
}

async function enter({ records }: Platform, account: string, id: string, entry: LedgerEntry) {
  const key = { collection: `ledger:${account}`, id };
  await new VersionedRecord(records, key, FORMAT_VERSION).create(entry, { active: false });
}

/** Null while that is not known yet. */
async function enterCost(platform: Platform, account: string, { runId, at }: Hold) {
  const run = await new RunStore(platform, runId).read();
  // A run without a result that ended before its hold is about to be analysed once more.
  const isToCome = run === null || (run.resultKey === null && (run.endedAt ?? at) < at);
  if (isToCome) return platform.clock.now() - at > ABANDONED_AFTER_MS ? 0 : null;
  if (!isSettled(run)) return null;
  const credits = costOf(run);
  if (credits > 0) {
    const endedAt = new Date(run.endedAt ?? at).toISOString();
    await enter(platform, account, positionOf(run), {
      kind: 'charge',
      runId,
      credits,
      at: endedAt,
    });
  }
  return credits;
}

function withoutHolds(purse: Purse, costs: ReadonlyMap<string, number>): Purse {
  const ended = purse.holds.filter(({ runId }) => costs.has(runId));
  if (ended.length === 0) return purse;
  const cost = ended.reduce((sum, { runId }) => sum + (costs.get(runId) ?? 0), 0);
  return {
    balance: purse.balance === null ? null : Math.max(0, purse.balance - cost),
    spent: purse.spent + cost,
    holds: purse.holds.filter(({ runId }) => !costs.has(runId)),
  };
}

/** Also charges the runs that have ended. */
export async function readCredits(platform: Platform, account: string): Promise<Credits> {
  const costs = new Map<string, number>();
  const before = await changePurse(platform, account, (purse) => purse);
  await Promise.all(
    before.holds.map(async (hold) => {
      const cost = await enterCost(platform, account, hold);
      if (cost !== null) costs.set(hold.runId, cost);
    }),
  );
  const { balance, spent, holds } =
    costs.size === 0
      ? before
      : await changePurse(platform, account, (purse) => withoutHolds(purse, costs));
  const held = holds.length;
  return { balance, spent, held, available: balance === null ? null : Math.max(0, balance - held) };
}

export async function holdCredit(platform: Platform, account: string, runId: string) {
  await readCredits(platform, account);
  await changePurse(platform, account, (purse) => {
    const { balance, holds } = purse;
    if (holds.some((hold) => hold.runId === runId)) return purse;
    if (balance !== null && holds.length >= balance) {
      throw new Refusal(
        'no-credit',
        `The account has no credit left: its balance is ${balance}, and running audits hold ${holds.length}. The operator sets it with \`legwork credits set\`.`,
      );
    }
    return { ...purse, holds: [...holds, { runId, at: platform.clock.now() }] };
  });
}

/** For a start that was refused, or a run that is deleted unfinished. */
export async function freeCredit(platform: Platform, account: string, runId: string) {
  await changePurse(platform, account, (purse) => withoutHolds(purse, new Map([[runId, 0]])));
}

export async function setBalance(
  platform: Platform,
  account: string,
  balance: number | null,
): Promise<Credits> {
  if (balance !== null && !(Number.isSafeInteger(balance) && balance >= 0)) {
    throw new InputError('A balance is a whole number of 0 or more, or unlimited.');
  }
  // What ended before is charged to the old balance.
  await readCredits(platform, account);
  await changePurse(platform, account, (purse) => ({ ...purse, balance }));
  const now = platform.clock.now();
  const id = positionOf({ createdAt: now, runId: platform.randomId() });
  await enter(platform, account, id, {
    kind: 'balance-set',
    balance,
    at: new Date(now).toISOString(),
  });
  return readCredits(platform, account);
}

/** The newest first. A charge has the place of its run's start. */
export async function* ledgerOf(
  platform: Platform,
  account: string,
  after?: string,
): AsyncGenerator<{ position: string; item: LedgerEntry }> {
  await readCredits(platform, account);
  const range = { after, descending: true };
  for await (const stored of recordsIn(platform.records, `ledger:${account}`, range)) {
    yield { position: stored.id, item: bodyOf(stored, FORMAT_VERSION) as LedgerEntry };
  }
}
