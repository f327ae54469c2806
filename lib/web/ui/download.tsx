import type { ComponentChildren } from 'preact';
import { send, type Line } from '../api/client.js';
import { useAction } from '../api/use-action.js';
import { Button } from './button.js';
import { Failure } from './states.js';

const KEEP_BLOB_MS = 60_000;

interface Download {
  line: Line;
  params: Record<string, string>;
  query?: object;
  body?: unknown;
  /** What the file is saved as. */
  name: string;
}

function save(href: string, download: string): void {
  Object.assign(document.createElement('a'), { href, download }).click();
}

export function saveBlob(parts: BlobPart[], name: string): void {
  // Without its own type, a report opened from this URL could run with the app's origin.
  const url = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  save(url, name);
  setTimeout(() => URL.revokeObjectURL(url), KEEP_BLOB_MS);
}

/** A link cannot carry the key, so the file is fetched first. On AWS a large one has a signed URL. */
export async function download({ line, name, ...sending }: Download): Promise<void> {
  const response = await send(line, { ...sending, headers: { Prefer: 'no-redirect' } });
  const signedUrl = response.headers.get('Location');
  if (signedUrl !== null) return save(signedUrl, name);
  saveBlob([await response.blob()], name);
}

export function DownloadButton({ children, ...file }: Download & { children?: ComponentChildren }) {
  const { run, isBusy, error } = useAction(() => download(file));
  return (
    <>
      <Button small busy={isBusy} onClick={run}>
        {children ?? file.name}
      </Button>
      <Failure error={error} />
    </>
  );
}
