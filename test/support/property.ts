import { expect } from '@jest/globals';
import fc from 'fast-check';

/** `npm run fuzz` sets it to `{ seed, seconds, path }`. */
const FUZZ = JSON.parse(process.env.LEGWORK_FUZZ ?? 'null');

function report(details) {
  if (!details.failed) return;
  const name = expect.getState().currentTestName.replace(/[^\w ,-]/g, '.');
  const again = `npm run fuzz -- --seed ${details.seed} --path ${details.counterexamplePath} --only '${name}'`;
  const message = `${fc.defaultReportMessage(details).slice(0, 3000)}\n\nTo repeat it: ${again}`;
  throw new Error(message, { cause: details.errorInstance });
}

/** Checks a property on `numRuns` fixed inputs, or under `npm run fuzz` on new ones for a time. */
export function holds(property, numRuns = 500, seed = 1) {
  if (FUZZ === null) return fc.assert(property, { seed, numRuns, reporter: report });
  const extent =
    FUZZ.path === undefined
      ? { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: FUZZ.seconds * 1000 }
      : { numRuns: 1, path: FUZZ.path, endOnFailure: true };
  return fc.assert(property, { seed: FUZZ.seed, ...extent, reporter: report });
}
