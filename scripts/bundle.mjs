// Bundles each Lambda handler into a folder of its own, so that deploying needs no bundler, and
// the command, which otherwise spends most of its start on finding some 400 modules.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { licencesOf } from './bundle-licences.mjs';
import { ROOT } from './fingerprints.mjs';

const HANDLERS = [
  'start',
  'leg',
  'worker',
  'render',
  'analysis',
  'sweep',
  'api',
  'conduct',
  'admin',
  'archive',
];
const CHROMIUM = '@sparticuz/chromium';
const SQLITE_WASM = '@sqlite.org/sqlite-wasm';
const SQLITE_BINARY = '@libsql/linux-x64-gnu';

// Two spellings in our source that mean the same to Node, but not to esbuild.
const RESPELLINGS = [
  // It cannot follow createRequire. It follows a plain require, and keeps that lazy.
  ['createRequire(import.meta.url)(', 'require('],
  // It drops the unused parts of zod, such as its translations, only from a namespace import.
  ["import { z } from 'zod'", "import * as z from 'zod'"],
];

const respell = {
  name: 'respell',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async (file) => {
      let contents = await fs.promises.readFile(file.path, 'utf8');
      for (const [from, to] of RESPELLINGS) contents = contents.replaceAll(from, to);
      return { contents, loader: 'ts' };
    });
  },
};

const COMMON = {
  absWorkingDir: ROOT,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  // The AWS SDK's ES modules shrink to the commands in use; its CommonJS files do not.
  mainFields: ['module', 'main'],
  // Names stay, for stack traces. keepNames must stay off: the report inlines a function's
  // source, which would then call a helper that the browser lacks.
  minifyWhitespace: true,
  minifySyntax: true,
  banner: {
    js: "import{createRequire as bundleRequire}from'node:module';const require=bundleRequire(import.meta.url);",
  },
  plugins: [respell],
  metafile: true,
  logLevel: 'warning',
};

/** Names the binary that the stack must put beside the bundle. See infra/native-package.ts. */
function writeNativePackage(folder, name) {
  const lock = JSON.parse(fs.readFileSync(path.join(ROOT, 'package-lock.json'), 'utf8'));
  const { version, integrity } = lock.packages[`node_modules/${name}`];
  const manifest = JSON.stringify({ name, version, integrity });
  fs.writeFileSync(path.join(folder, 'native-package.json'), manifest);
}

/** A process of its own loads the PDF library, and the WebAssembly SQLite looks beside its script. */
const BESIDE_THE_BUNDLE = {
  unpdf: ['LICENSE', 'dist/index.cjs', 'dist/pdfjs.mjs'],
  [SQLITE_WASM]: [
    'README.md',
    'node.mjs',
    'sqlite-wasm/jswasm/sqlite3-node.mjs',
    'sqlite-wasm/jswasm/sqlite3.wasm',
  ],
};

function copyPackage(folder, name) {
  for (const file of ['package.json', ...BESIDE_THE_BUNDLE[name]]) {
    const within = path.join('node_modules', name, file);
    fs.cpSync(path.join(ROOT, within), path.join(folder, within));
  }
}

export async function bundleHandlers(outdir) {
  const { metafile } = await build({
    entryPoints: HANDLERS.map((name) => ({ in: `functions/${name}.ts`, out: `${name}/index` })),
    outdir,
    ...COMMON,
    external: [SQLITE_WASM],
  });
  for (const [file, { inputs }] of Object.entries(metafile.outputs)) {
    const folder = path.dirname(path.resolve(ROOT, file));
    if ('node_modules/libsql/index.js' in inputs) writeNativePackage(folder, SQLITE_BINARY);
    if ('functions/render.ts' in inputs) writeNativePackage(folder, CHROMIUM);
    if ('lib/pdf/reader-process.ts' in inputs) copyPackage(folder, 'unpdf');
    if ('lib/results/result-file.ts' in inputs) copyPackage(folder, SQLITE_WASM);
  }
  fs.writeFileSync(path.join(outdir, 'LICENCES.txt'), licencesOf(Object.keys(metafile.inputs)));
}

// Native, or loaded only by the few runs that need them.
const LEFT_OUT_OF_THE_COMMAND = [
  'libsql',
  'luxon',
  'cheerio',
  'defuddle',
  'linkedom',
  'xpath',
  'csv-parse',
  'puppeteer-core',
  'read-excel-file',
  'snowball-stemmers',
  'tough-cookie',
  'yaml',
  'nodemailer',
];

const RUN_COMMANDS = path.join(ROOT, 'lib', 'cli', 'run-commands.ts');

// The whole of undici also loads its fetch, WebSocket, cache and mocks.
const UNDICI_DISPATCHERS = `
  import Dispatcher from './lib/dispatcher/dispatcher.js';
  import methods from './lib/api/index.js';
  Object.assign(Dispatcher.prototype, methods);
  export { default as Agent } from './lib/dispatcher/agent.js';
  export { default as Client } from './lib/dispatcher/client.js';
  export { default as Pool } from './lib/dispatcher/pool.js';
  export { default as ProxyAgent } from './lib/dispatcher/proxy-agent.js';
  export { default as buildConnector } from './lib/core/connect.js';`;

const undiciDispatchers = {
  name: 'undici-dispatchers',
  setup(bundler) {
    bundler.onResolve({ filter: /^undici$/ }, () => ({ path: 'undici', namespace: 'part' }));
    bundler.onLoad({ filter: /^undici$/, namespace: 'part' }, () => ({
      contents: UNDICI_DISPATCHERS,
      resolveDir: path.join(ROOT, 'node_modules', 'undici'),
    }));
  },
};

/** An audit's code is one classic script, as Node 20 can keep the bytecode of nothing else. */
async function bundleAudit(outdir) {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: [RUN_COMMANDS],
    outdir,
    entryNames: 'audit-[hash]',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'scriptUrl' },
    banner: { js: '(function(module,require,scriptUrl){"use strict";' },
    footer: { js: '})' },
    plugins: [undiciDispatchers, ...COMMON.plugins],
    external: LEFT_OUT_OF_THE_COMMAND,
  });
  const file = path.resolve(ROOT, Object.keys(metafile.outputs)[0]);
  // esbuild leaves patterns as they are, and one such character doubles the script in memory.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/[\x80-\uffff]/g, escaped));
  return { name: path.basename(file), inputs: metafile.inputs };
}

/** Gives the rest of the command that script in the place of its source. */
function auditFrom(name) {
  const source = fs.readFileSync(RUN_COMMANDS, 'utf8');
  const names = source.match(/(?<=^export (?:async )?function )\w+/gm);
  const contents = `import { runCachedScript } from './cached-script.js';
    export const { ${names.join()} } = runCachedScript(new URL('./${name}', import.meta.url));`;
  return {
    name: 'audit-script',
    setup(bundler) {
      bundler.onLoad({ filter: /run-commands\.ts$/ }, (file) =>
        file.path === RUN_COMMANDS ? { contents, loader: 'ts' } : undefined,
      );
    },
  };
}

export async function bundleCommand(outdir) {
  const audit = await bundleAudit(outdir);
  const { metafile } = await build({
    ...COMMON,
    entryPoints: {
      legwork: 'lib/cli/main.ts',
      'parsing-thread': 'lib/crawl/reading/parsing-thread.ts',
    },
    outdir,
    splitting: true,
    external: LEFT_OUT_OF_THE_COMMAND,
    plugins: [auditFrom(audit.name), ...COMMON.plugins],
  });
  const inputs = Object.keys({ ...audit.inputs, ...metafile.inputs });
  fs.writeFileSync(path.join(outdir, 'LICENCES.txt'), licencesOf(inputs));
}
