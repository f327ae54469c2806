import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { startProcess } from '../support/command.js';
import { flatSite } from '../support/replies.js';
import { scratchDir } from '../support/scratch.js';
import { serveSite } from '../support/site.js';
import { folderWith } from '../support/workplace.js';

const SLOW = 600_000;
// As in a user's shell, without what `npm test` adds.
const ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(?:package|lifecycle|config_(?:local_|global_)?prefix)/.test(name),
  ),
);

async function run(cwd, command, ...args) {
  const env = { ...ENV, LEGWORK_DATA: scratchDir(), npm_config_prefer_offline: 'true' };
  const { code, stdout, stderr } = await startProcess(command, args, { cwd, env, timeout: SLOW })
    .done;
  if (code !== 0)
    throw new Error(`${command} ${args.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

// Most of an install's time, and of no use to the build. .ci/run itself installs them.
const TOOLS =
  /jest|oxlint|^(?:aws-cdk|cdk-nag|@swc|@hey-api|@modelcontextprotocol|prettier|dependency-cruiser|dynalite|fauxqs|fast-check|js-tiktoken|oidc-provider)/;

/** A clone with one more commit, which drops the tools for testing, linting and deploying. */
async function freshClone() {
  const dir = scratchDir();
  await run(dir, 'git', 'clone', '--quiet', process.cwd(), '.');
  const file = path.join(dir, 'package.json');
  const manifest = JSON.parse(fs.readFileSync(file, 'utf8'));
  const kept = Object.entries(manifest.devDependencies).filter(([name]) => !TOOLS.test(name));
  fs.writeFileSync(
    file,
    JSON.stringify({ ...manifest, devDependencies: Object.fromEntries(kept) }),
  );
  await run(dir, 'npm', 'install', '--package-lock-only', '--ignore-scripts', '--no-audit');
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  await run(dir, 'git', ...author, 'commit', '--quiet', '--all', '--message', 'Drop the tools');
  return dir;
}

async function expectToAudit(cwd, ...command) {
  const { origin } = await serveSite(flatSite(2));
  const summary = JSON.parse(await run(cwd, ...command, 'audit', origin, '--json', '--out', 'out'));
  expect(summary).toMatchObject({ state: 'completed', pagesCrawled: 3 });
  expect(fs.readFileSync(path.join(cwd, 'out', 'report.html'), 'utf8')).toContain(origin);
}

const TYPED_USE = `import { audit, type Summary } from 'legwork';
export const outcome = audit({ startUrls: ['example.com'], maxPages: 1 });
// @ts-expect-error
void audit({ startUrls: ['example.com'], maxPages: true });
// @ts-expect-error
export const score: Summary['score'] = 'high';`;

function declarationsIn(dir) {
  const names = fs.readdirSync(dir, { recursive: true }).filter((name) => name.endsWith('.d.ts'));
  return new Map(names.map((name) => [name, fs.readFileSync(path.join(dir, name), 'utf8')]));
}

/** Installs the package into a new project, which must then have the command and the library. */
async function expectToInstall(source) {
  const project = folderWith({ 'package.json': '{}', 'use.mts': TYPED_USE });
  await run(project, 'npm', 'install', '--no-audit', '--no-fund', source);
  await expectToAudit(project, path.join(project, 'node_modules', '.bin', 'legwork'));
  const script = "import('legwork').then(({ audit }) => console.log(typeof audit))";
  expect(await run(project, 'node', '-e', script)).toBe('function\n');

  const dist = path.join(project, 'node_modules', 'legwork', 'dist');
  for (const bundle of ['bin', 'lambda/api']) {
    expect(fs.readdirSync(path.join(dist, bundle, 'web'))).toContain('index.html');
  }
  const declarations = declarationsIn(dist);
  expect([...declarations.keys()]).toEqual(
    expect.arrayContaining(['lib/index.d.ts', 'infra/index.d.ts', 'infra/legwork.d.ts']),
  );
  for (const [name, text] of declarations) {
    for (const [, target] of text.matchAll(/(?:from |import\()["'](\.[^"']*)\.js["']/g)) {
      expect([...declarations.keys()]).toContain(path.join(name, '..', `${target}.d.ts`));
    }
    // The build does not read CDK's types, and must lose none by that.
    if (name.startsWith('infra'))
      expect(text.replace(/\/\*\*.*?\*\//gs, '')).not.toMatch(/\bany\b/);
  }
  return project;
}

// These install the last commit, not the working tree, and need the npm registry.
describe('installing', () => {
  let clone;
  beforeAll(async () => void (clone = await freshClone()), SLOW);

  test(
    "the README's command audits a site from a fresh clone",
    async () => {
      expect(fs.readFileSync('README.md', 'utf8')).toContain('npm run -s legwork -- audit');
      await expectToAudit(clone, 'npm', 'run', '-s', 'legwork', '--');
      expect(fs.readdirSync(path.join(clone, 'dist'))).toEqual(['.fingerprint', 'bin']);
    },
    SLOW,
  );

  test(
    'npm pack gives a command and a typed library',
    async () => {
      const tarball = (await run(clone, 'npm', 'pack', '--silent')).trim();
      const project = await expectToInstall(path.join(clone, tarball));
      const tsc = path.resolve('node_modules', '.bin', 'tsc');
      const flags = '--noEmit --strict --skipLibCheck --module nodenext --lib es2023'.split(' ');
      await run(project, tsc, ...flags, 'use.mts');
    },
    SLOW,
  );

  test(
    'so does a git URL',
    async () => {
      await expectToInstall(`git+${pathToFileURL(clone)}`);
    },
    SLOW,
  );
});
