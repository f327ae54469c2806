// Runs the parsers' property tests on new inputs. See docs/development.md.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';

const SUITES = [
  'test/fuzz/',
  'test/parse/(robots|sitemap|list/text|html/hostile|html/agreement)\\.test',
  'test/scope/',
];

const text = { type: 'string' };
const { values } = parseArgs({ options: { seconds: text, seed: text, path: text, only: text } });
const seconds = Number(values.seconds ?? 10);
const seed = Number(values.seed ?? randomInt(2 ** 31));
if (!(seconds > 0) || !Number.isInteger(seed)) {
  console.error('--seconds takes a number above 0, and --seed a whole number.');
  process.exit(2);
}

console.error(`Fuzzing each property for ${seconds} s with --seed ${seed}`);
const only = values.only === undefined ? [] : ['--testNamePattern', values.only];
const options = [
  `--testTimeout=${Math.ceil(seconds * 1000) + 120_000}`,
  '--maxWorkers=50%',
  ...only,
];
const jest = ['--experimental-vm-modules', '--no-warnings', 'node_modules/jest/bin/jest.js'];
const LEGWORK_FUZZ = JSON.stringify({ seed, seconds, path: values.path });
const { status } = spawnSync(process.execPath, [...jest, ...options, ...SUITES], {
  stdio: 'inherit',
  env: { ...process.env, LEGWORK_LONG: '1', LEGWORK_FUZZ },
});
process.exitCode = status ?? 1;
