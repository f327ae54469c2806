// What the benchmarks share: a folder for the other contender, and medians of alternating pairs.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const HOME = path.resolve('.bench');
export const LEGWORK = path.resolve('dist', 'bin', 'legwork.mjs');
export const here = (name) => path.join(import.meta.dirname, name);

/** Puts a script into `HOME`, with the packages that it needs. Returns its path there. */
export function install(script, packages) {
  fs.mkdirSync(HOME, { recursive: true });
  fs.copyFileSync(here(script), path.join(HOME, script));
  const isThere = (spec) =>
    fs.existsSync(path.join(HOME, 'node_modules', spec.replace(/@[^@]+$/, '')));
  const args = [
    'install',
    '--prefix',
    HOME,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    ...packages,
  ];
  if (!packages.every(isThere) && spawnSync('npm', args, { stdio: [0, 2, 2] }).status !== 0)
    process.exit(1);
  return path.join(HOME, script);
}

/** Up to `count` results of `make`: one at least, and no more that would end after `until`. */
export async function repeat({ count, until }, make) {
  const startedAt = performance.now();
  const results = [];
  const endOfNext = () => performance.now() + (performance.now() - startedAt) / results.length;
  do results.push(await make());
  while (results.length < count && endOfNext() <= until);
  return results;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** `columns` gives each heading its field and its number of decimals. */
export function printMedians(title, pairs, columns) {
  const row = (name) =>
    Object.entries(columns).map(([heading, [field, digits]]) => [
      heading,
      Number(median(pairs.map((pair) => pair[name][field])).toFixed(digits)),
    ]);
  console.log(`\n${title}, median of ${pairs.length} alternating pairs`);
  console.table(
    Object.fromEntries(Object.keys(pairs[0]).map((name) => [name, Object.fromEntries(row(name))])),
  );
}

/** One contender's figure over another's. */
export function ratioOf(pairs, field, one = 'Legwork', other = 'Crawlee') {
  return median(pairs.map((pair) => pair[one][field] / pair[other][field])).toFixed(2);
}
