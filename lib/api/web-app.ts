import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import type { Context, Env, Hono } from 'hono';
import { Problem } from './problems.js';

/** The app's router takes it from here. Any other path is the API's, and gets a problem document. */
const VIEWS = [
  '/',
  '/new',
  '/projects/*',
  '/audits/*',
  '/log',
  '/keys',
  '/credits',
  '/installation',
];

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

const ASSET_NAME = /^[\w-]+\.(?:js|css|svg)$/;
/** An asset's name holds a hash of its content. */
const FOR_GOOD = 'public, max-age=31536000, immutable';

/** Beside the bundle that holds this module, or else in the build of the source tree. */
function builtApp(): string {
  const folders = ['web', '../../dist/bin/web'].map((path) =>
    fileURLToPath(new URL(path, import.meta.url)),
  );
  const found = folders.find((folder) => existsSync(folder));
  if (found !== undefined) return found;
  throw new Problem('unavailable', 'The web app has not been built. `npm run build` builds it.');
}

async function load(name: string) {
  const plain = await readFile(join(builtApp(), name)).catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new Problem('not-found', 'This release has no such file. Reload the page.');
  });
  return { plain: new Uint8Array(plain), gzipped: new Uint8Array(gzipSync(plain)) };
}

/** The files need no key: all that the app shows comes from the API. */
export function addWebApp<AppEnv extends Env>(app: Pick<Hono<AppEnv>, 'get'>): void {
  const loaded = new Map<string, Awaited<ReturnType<typeof load>>>();

  async function send({ req }: Context, name: string, headers: Record<string, string>) {
    const file = loaded.get(name) ?? (await load(name));
    loaded.set(name, file);
    const takesGzip = /\bgzip\b(?!; ?q=0(?![.\d]))/.test(req.header('Accept-Encoding') ?? '');
    return new Response(takesGzip ? file.gzipped : file.plain, {
      headers: {
        'Content-Type': MEDIA_TYPES[extname(name)] ?? 'application/octet-stream',
        Vary: 'Accept-Encoding',
        ...(takesGzip && { 'Content-Encoding': 'gzip' }),
        ...headers,
      },
    });
  }

  const pageHeaders = { 'Content-Security-Policy': POLICY, 'X-Robots-Tag': 'noindex' };
  for (const path of VIEWS) app.get(path, (context) => send(context, 'index.html', pageHeaders));
  app.get('/assets/:name', (context) => {
    const name = context.req.param('name');
    if (!ASSET_NAME.test(name)) return context.notFound();
    return send(context, join('assets', name), { 'Cache-Control': FOR_GOOD });
  });
}
