/** A run, or one worker of a run, that is requesting from a host. */
export interface Member {
  id: string;
  /** Its run's speed; null for `max`. */
  speed: number | null;
  /** How many members its run has. */
  parts: number;
  /** The requests a second that it keeps to; null for no limit. */
  rate: number | null;
  /** It reads the record at this time, and at every interval after it. */
  joinedAt: number;
  expiresAt: number;
  process: string | null;
}

type Wish = Pick<Member, 'speed' | 'parts'>;

export interface Portion {
  rate: number | null;
  /** By then, the others have made room. */
  from: number;
}

/** Covers a late timer and the reading of the record. */
const NOTICE_MARGIN_MS = 100;
const ROUNDING = 1e-9;

const unbounded = (rate: number | null) => rate ?? Infinity;
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);
const rateAt = (level: number, { speed, parts }: Wish) => Math.min(unbounded(speed), level) / parts;

/** The most that any run gets: equal portions, with what slower runs leave going to the rest. */
function levelOf(wishes: Wish[], hostRate: number): number {
  let left = hostRate;
  let runs = sum(wishes.map(({ parts }) => 1 / parts));
  for (const wish of wishes.toSorted((a, b) => unbounded(a.speed) - unbounded(b.speed))) {
    if (unbounded(wish.speed) > left / runs + ROUNDING) return left / runs;
    left -= rateAt(Infinity, wish);
    runs -= 1 / wish.parts;
  }
  return Infinity;
}

/**
 * What one member may use of a host's rate, which is the highest speed among its members. One that
 * holds a portion gives up any excess at once, and takes more only once the others have let it go.
 * A newcomer (`held` is undefined) gets its full portion, from when they will have seen it.
 */
export function portionOf(
  wish: Wish,
  held: Member | undefined,
  others: Member[],
  { now, intervalMs }: { now: number; intervalMs: number },
): Portion {
  const wishes = [wish, ...others];
  const hostRate = Math.max(...wishes.map(({ speed }) => unbounded(speed)));
  if (hostRate === Infinity) return { rate: wish.speed && rateAt(Infinity, wish), from: now };

  const level = levelOf(wishes, hostRate);
  const fair = rateAt(level, wish);
  const free = hostRate - sum(others.map(({ rate }) => unbounded(rate))) + ROUNDING;
  if (held !== undefined)
    return { rate: Math.min(fair, Math.max(unbounded(held.rate), free)), from: now };

  const noticedAt = others
    .filter((other) => free < fair && unbounded(other.rate) > rateAt(level, other) + ROUNDING)
    .map(({ joinedAt }) => nextLookAt(joinedAt, now, intervalMs) + NOTICE_MARGIN_MS);
  // Members that join together must not send their first requests together.
  const turnMs = Math.min((1000 * others.length) / hostRate, intervalMs);
  return { rate: fair, from: Math.max(now, ...noticedAt) + turnMs };
}

export function nextLookAt(joinedAt: number, now: number, intervalMs: number): number {
  return joinedAt + (Math.floor((now - joinedAt) / intervalMs) + 1) * intervalMs;
}
