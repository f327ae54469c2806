import { api } from '../api/client.js';
import { storedKey } from '../api/key.js';

/** Half of what the API takes as JSON, and of what it takes as a file. */
const [MOST_INLINE_CHARACTERS, MOST_PLAIN_BYTES] = [500_000, 2_000_000];

/** Gzips a large file. A workbook or a gzipped file would not shrink. */
export async function packed(file: Blob): Promise<Blob> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isPacked = (first === 0x50 && second === 0x4b) || (first === 0x1f && second === 0x8b);
  if (isPacked || file.size <= MOST_PLAIN_BYTES) return file;
  return new Response(file.stream().pipeThrough(new CompressionStream('gzip'))).blob();
}

/** The URL tester sends the same list at each pause in the typing. */
let last: { of: string; listId: string; expiresAt: string } | undefined;

async function uploaded(urls: string[]): Promise<string> {
  // Quoted, as a URL can hold a comma.
  const csv = urls.map((url) => `"${url.replaceAll('"', '""')}"`).join('\n');
  const of = `${storedKey() ?? ''}\n${csv}`;
  if (last?.of === of && Date.parse(last.expiresAt) > Date.now()) return last.listId;
  const { listId, expiresAt, rejectedRows } = await api('POST /lists', {
    query: { name: 'The list' },
    file: await packed(new Blob([csv])),
  });
  const [fault] = rejectedRows;
  if (fault) throw new Error(`listUrls: ${fault.place}, ${fault.text}: ${fault.problem}`);
  last = { of, listId, expiresAt };
  return listId;
}

/** The same settings, with a list that is too long for a request as an upload. */
export async function withListAside<Sent extends { listUrls?: string[]; listId?: string }>(
  sent: Sent,
): Promise<Sent> {
  const { listUrls = [] } = sent;
  if (listUrls.join().length <= MOST_INLINE_CHARACTERS) return sent;
  return { ...sent, listUrls: undefined, listId: await uploaded(listUrls) };
}
