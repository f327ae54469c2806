import { Problem } from './problems.js';

/** Lambda takes 6 MB, and gets an upload in base64. */
export const MAX_UPLOAD_BYTES = 4 * 2 ** 20;
export const MAX_JSON_BYTES = 2 ** 20;

/** Stops reading at the limit, whatever Content-Length says. */
export async function readBytes(request: Request, limit: number): Promise<Buffer<ArrayBuffer>> {
  const tooLarge = () => {
    const advice =
      limit < MAX_UPLOAD_BYTES
        ? ' A long list of URLs goes to POST /v1/lists.'
        : ' Gzip the list, or send it in parts with `after`.';
    return new Problem('too-large', `The body may have ${limit} bytes at most.${advice}`);
  };
  if (Number(request.headers.get('Content-Length')) > limit) throw tooLarge();
  const chunks: Uint8Array[] = [];
  const reader = request.body?.getReader();
  for (let size = 0; ;) {
    const chunk = await reader?.read().catch(() => {
      throw new Problem('bad-input', 'The body was cut short.');
    });
    if (chunk === undefined || chunk.done) return Buffer.concat(chunks);
    size += chunk.value.length;
    if (size > limit) throw tooLarge();
    chunks.push(chunk.value);
  }
}

/** `curl -d` calls its JSON a form, and `fetch` calls it text. No cookie signs in, so both are safe. */
const READ_AS_JSON =
  /^(?:application\/(?:[\w.-]+\+)?json|application\/x-www-form-urlencoded|text\/plain|)\s*(?:;|$)/i;

/** No body is an empty object. */
export async function readJson(request: Request): Promise<unknown> {
  const text = new TextDecoder().decode(await readBytes(request, MAX_JSON_BYTES));
  if (text === '') return {};
  if (!READ_AS_JSON.test(request.headers.get('Content-Type') ?? '')) {
    throw new Problem('unsupported-media-type', 'Send the body as application/json.');
  }
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    // The parser's own message can quote the body, which can hold a secret.
    const place = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
    throw new Problem('bad-input', `The body is not valid JSON${place}.`);
  }
  if (typeof json === 'object' && json !== null && !Array.isArray(json)) return json;
  throw new Problem('bad-input', 'The body must be a JSON object.');
}

/** The file itself, or the first file of a form. */
export async function readUpload(request: Request): Promise<{ bytes: Buffer; name?: string }> {
  const bytes = await readBytes(request, MAX_UPLOAD_BYTES);
  const type = request.headers.get('Content-Type') ?? '';
  if (/^application\/json/i.test(type)) {
    const detail = "Send the file's own bytes. URLs in JSON go in an audit's listUrls.";
    throw new Problem('unsupported-media-type', detail);
  }
  if (!/^multipart\/form-data/i.test(type)) return { bytes };
  const form = await new Response(bytes, { headers: { 'Content-Type': type } })
    .formData()
    .catch(() => []);
  for (const [, file] of form) {
    if (typeof file !== 'string') {
      return { bytes: Buffer.from(await file.arrayBuffer()), name: file.name };
    }
  }
  throw new Problem('bad-input', 'The form is malformed, or holds no file.');
}
