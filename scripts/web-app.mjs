// Builds lib/web with Vite, once, and writes it beside each bundle that serves it.
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import * as esbuild from 'esbuild';
import { licencesOf } from './bundle-licences.mjs';
import { ROOT } from './fingerprints.mjs';

const SHARED_STYLES = 'virtual:shared-styles.css';

/** report.html inlines its styles, so they are strings in a module. */
const sharedStyles = {
  name: 'shared-styles',
  resolveId: (id) => (id === SHARED_STYLES ? `\0${id}` : null),
  async load(id) {
    if (id !== `\0${SHARED_STYLES}`) return null;
    const { outputFiles } = await esbuild.build({
      entryPoints: [path.join(ROOT, 'lib', 'report', 'html', 'styles.ts')],
      bundle: true,
      format: 'esm',
      write: false,
    });
    const source = Buffer.from(outputFiles[0].contents).toString('base64');
    return (await import(`data:text/javascript;base64,${source}`)).SHARED_STYLES;
  },
};

/** Vite would put a stand-in there, which throws only in the browser. */
const noNodeModules = {
  name: 'no-node-modules',
  enforce: 'pre',
  resolveId(id, importer) {
    if (isBuiltin(id)) this.error(`The web app reaches ${importer}, which imports ${id}.`);
  },
};

async function buildWebApp() {
  const { build } = await import('vite');
  const { output } = await build({
    root: path.join(ROOT, 'lib', 'web'),
    configFile: false,
    envDir: false,
    publicDir: false,
    logLevel: 'warn',
    plugins: [noNodeModules, sharedStyles],
    build: {
      write: false,
      // The content security policy allows no data: URL.
      assetsInlineLimit: 0,
      cssCodeSplit: false,
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
    },
  });
  return output;
}

let built;

export async function writeWebApp(bundleFolder) {
  const files = await (built ??= buildWebApp());
  const folder = path.join(bundleFolder, 'web');
  fs.mkdirSync(path.join(folder, 'assets'), { recursive: true });
  for (const { fileName, code, source } of files) {
    fs.writeFileSync(path.join(folder, fileName), code ?? source);
  }
  const inputs = files.flatMap(({ moduleIds = [] }) => moduleIds);
  const licences = licencesOf(inputs.map((file) => path.relative(ROOT, file)));
  fs.writeFileSync(path.join(folder, 'LICENCES.txt'), licences);
}
