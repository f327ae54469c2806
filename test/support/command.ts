import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scratchDir } from './scratch.js';

const BIN = path.resolve('dist', 'bin', 'legwork.mjs');

export function startProcess(command, args, options = {}) {
  const child = spawn(command, args, { timeout: 280_000, killSignal: 'SIGKILL', ...options });
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (chunk) => (output.stdout += chunk));
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
  return { child, output, done };
}

/** Starts the built command in a folder of its own, which also holds its data unless given one. */
export function startLegwork(args, { cwd = scratchDir(), env = {}, ...options } = {}) {
  // No test needs this machine's extra authorities, and reading them slows each start.
  const inherited = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const environment = { ...inherited, LEGWORK_DATA: path.join(cwd, 'data'), ...env };
  return startProcess(process.execPath, [BIN, ...args], { ...options, cwd, env: environment });
}

export function legwork(args, options) {
  return startLegwork(args, options).done;
}

export function readOutput(dir) {
  const read = (name) => fs.readFileSync(path.join(dir, name), 'utf8');
  const rows = (name) =>
    read(`${name}.ndjson`)
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const tables = ['pages', 'findings', 'resources', 'skipped'].map((name) => [name, rows(name)]);
  return { summary: JSON.parse(read('summary.json')), ...Object.fromEntries(tables) };
}

/** Audits at full speed, and returns the exit code, the terminal's text and the output files. */
export async function auditWithCommand(args, options) {
  const out = scratchDir();
  const ran = await legwork(['audit', '--speed', 'max', '--out', out, ...args], options);
  if (!fs.existsSync(path.join(out, 'summary.json'))) throw new Error(`No output: ${ran.stderr}`);
  return { ...ran, out, ...readOutput(out) };
}
