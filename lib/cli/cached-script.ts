import fs from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';
import { EXIT } from './exit-codes.js';
import { tuneV8 } from './tune-v8.js';

/** What the bundler wraps the script in. */
type Wrapper = (module: { exports: object }, load: typeof require, url: string) => void;

const CHECKSUM_BYTES = 4;

/** V8 checks its own version and flags, but would run a damaged cache. */
function readCache(file: string): Buffer | undefined {
  try {
    const bytes = fs.readFileSync(file);
    const code = bytes.subarray(CHECKSUM_BYTES);
    return bytes.readUInt32LE() === crc32(code) ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(file: string, script: Script): void {
  const draft = `${file}.${process.pid}.cache`;
  try {
    // Opened first, so that a folder which cannot be written costs no more than this.
    fs.writeFileSync(draft, '');
    const code = script.createCachedData();
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(code));
    fs.writeFileSync(draft, Buffer.concat([checksum, code]));
    fs.renameSync(draft, file);
  } catch {
    // The next run compiles the script again.
    if (fs.existsSync(draft)) fs.rmSync(draft);
  }
}

/** `require`, also for a package that offers itself only to `import`. */
function loaderFor(url: URL): typeof require {
  const load = createRequire(url);
  return Object.assign((name: string): unknown => {
    try {
      return load(name);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_PACKAGE_PATH_NOT_EXPORTED') throw error;
      return load(fileURLToPath(import.meta.resolve(name)));
    }
  }, load);
}

/**
 * Runs a script of the bundled command and returns its exports. The first run that gets to its end
 * leaves the bytecode beside the script, whose name holds a hash of its text.
 */
export function runCachedScript(url: URL): object {
  // Bytecode fits only the flags that it was made with.
  tuneV8();
  const filename = fileURLToPath(url);
  const cacheFile = `${filename}.${process.arch}-${process.version}.cache`;
  const cachedData = readCache(cacheFile);
  const script = new Script(fs.readFileSync(filename, 'utf8'), { filename, cachedData });
  if (script.cachedDataRejected !== false) {
    process.once('exit', (code) => {
      if (code === EXIT.done || code === EXIT.gateNotPassed) writeCache(cacheFile, script);
    });
  }
  const module = { exports: {} };
  (script.runInThisContext() as Wrapper)(module, loaderFor(url), url.href);
  return module.exports;
}
