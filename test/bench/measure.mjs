// Runs one contender once, in a folder of its own.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { here, LEGWORK } from './pairs.mjs';

export const CONCURRENCY = 16;

/** `read` gets what it printed and a reader of the files that it left, and adds to the figures. */
export function measure(args, { env = {}, read = () => ({}) } = {}) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'legwork-bench-'));
  const fileText = (name) => fs.readFileSync(path.join(cwd, name), 'utf8');
  const ownEnv = {
    BENCH_USAGE_FILE: path.join(cwd, 'usage.json'),
    LEGWORK_DATA: cwd,
    // Reading extra authorities can take Node longer than all the rest of its start.
    NODE_EXTRA_CA_CERTS: undefined,
  };
  try {
    const startedAt = performance.now();
    const ran = spawnSync(process.execPath, ['--require', here('usage.cjs'), ...args], {
      cwd,
      env: { ...process.env, ...ownEnv, ...env },
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    const seconds = (performance.now() - startedAt) / 1000;
    if (ran.status !== 0) throw new Error(`${args.join(' ')} failed:\n${ran.stderr}`);
    return { seconds, ...JSON.parse(fileText('usage.json')), ...read(ran.stdout, fileText) };
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}

/** The arguments of a whole audit, whose files go to `out`. */
export function auditOf(
  origin,
  { command = LEGWORK, speed = 'max', concurrency = CONCURRENCY } = {},
) {
  const pace = ['--speed', String(speed), '--concurrency', String(concurrency)];
  return [command, 'audit', origin, '--no-external', ...pace, '--json', '--out', 'out'];
}
