// Builds the parts named on the command line into dist/, or else all. They join the parts that were
// built from the same source, and only once they are whole.
// Types are checked by `npm run typecheck`, which keeps a first audit quick.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { bundleCommand, bundleHandlers } from './bundle.mjs';
import { BUILD_STAMP, builtParts, ROOT, sourceFingerprint, wantedParts } from './fingerprints.mjs';
import { writeWebApp } from './web-app.mjs';

const dist = path.join(ROOT, 'dist');
const draft = path.join(ROOT, 'node_modules', '.cache', `legwork-build-${process.pid}`);

const serverFolders = fs
  .readdirSync(path.join(ROOT, 'lib'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'web')
  .map(({ name }) => name);

const BUILDERS = {
  async command() {
    await Promise.all([
      bundleCommand(path.join(draft, 'bin')),
      writeWebApp(path.join(draft, 'bin')),
    ]);
    fs.chmodSync(path.join(draft, 'bin', 'legwork.mjs'), 0o755);
  },
  modules: () =>
    build({
      absWorkingDir: ROOT,
      entryPoints: [
        'lib/*.ts',
        'infra/**/*.ts',
        ...serverFolders.map((name) => `lib/${name}/**/*.ts*`),
      ],
      outbase: '.',
      outdir: draft,
      format: 'esm',
      target: 'node20',
      logLevel: 'warning',
    }),
  handlers: () =>
    Promise.all([
      bundleHandlers(path.join(draft, 'lambda')),
      writeWebApp(path.join(draft, 'lambda', 'api')),
    ]),
  async declarations() {
    const { writeDeclarations } = await import('./declarations.mjs');
    writeDeclarations(draft);
  },
};

const fingerprint = sourceFingerprint();
const wanted = wantedParts();
const steps = await Promise.allSettled(wanted.map((part) => BUILDERS[part]()));
const failures = steps.filter(({ status }) => status === 'rejected');
if (failures.length === 0) {
  const kept = builtParts(fingerprint).filter((part) => !wanted.includes(part));
  if (kept.length === 0) fs.rmSync(dist, { recursive: true, force: true });
  fs.cpSync(draft, dist, { recursive: true });
  fs.writeFileSync(BUILD_STAMP, [fingerprint, ...kept, ...wanted].join('\n'));
}
fs.rmSync(draft, { recursive: true, force: true });
for (const { reason } of failures) console.error(reason.message);
process.exitCode = failures.length === 0 ? 0 : 1;
