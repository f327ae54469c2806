import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import type { RouteConfig } from '@hono/zod-openapi';
import type { Context } from 'hono';
import type { Download } from '../service/calls/downloads.js';

export const FILE_RESPONSES: RouteConfig['responses'] = {
  200: {
    description: 'The file.',
    content: { '*/*': { schema: { type: 'string', format: 'binary' } } },
  },
  204: { description: 'In place of a 303, after `Prefer: no-redirect`. `Location` has the URL.' },
  303: { description: 'On AWS, a large file is at a short-lived URL that needs no key.' },
};

export async function fileReply(context: Context, file: Download): Promise<Response> {
  if ('signedUrl' in file) {
    // A page's script can neither read a redirect nor follow it to another origin.
    if (context.req.header('Prefer') !== 'no-redirect')
      return context.redirect(file.signedUrl, 303);
    return context.body(null, 204, { Location: file.signedUrl });
  }
  const { name, mediaType, path, bytes } = file;
  const headers = {
    'Content-Type': mediaType,
    'Content-Length': String(bytes),
    'Content-Disposition': `attachment; filename="${name}"`,
  };
  // Nobody would read the stream, or close its file.
  if (context.req.raw.method === 'HEAD') return new Response(null, { headers });
  const stream = Readable.toWeb((await open(path)).createReadStream());
  return new Response(stream as ReadableStream, { headers });
}
