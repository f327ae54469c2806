import { UrlListError } from '../../parse/list/error.js';
import { withoutCredentials } from '../../settings/credentials.js';
import { InputError } from '../../settings/parse.js';
import { assertMayWrite, type Call } from '../accounts/caller.js';
import { listReadingOf, type ListReading } from '../setting-files.js';
import { readUploadedList, storeUploadedList } from '../uploaded-lists.js';
import type { CallersAudit } from './start-audit.js';

const REJECTED_SHOWN = 100;
/** URLs and rejected rows together, over all of a list's parts. */
const MAX_ROWS = 1_100_000;

export interface Upload {
  /** The file's name, by which rejected rows are placed. */
  name: string;
  bytes: Buffer;
  base?: string;
  column?: string;
  /** The id of a list that this file continues. */
  after?: string;
}

export interface ListReceipt extends Pick<ListReading, 'note' | 'rejectedRows'> {
  listId: string;
  expiresAt: string;
  urlCount: number;
  rejectedCount: number;
}

function callersList({ platform, caller }: Call, listId: string) {
  return readUploadedList(
    platform,
    listId,
    ({ account, projectId }) =>
      account === caller.account && (caller.projectId === null || projectId === caller.projectId),
  );
}

export async function uploadList(
  call: Call,
  { name, bytes, base, column, after }: Upload,
): Promise<ListReceipt> {
  const { platform, caller } = call;
  assertMayWrite(caller);
  const { readUrlList } = await import('../../parse/list/list.js');
  const earlier = after === undefined ? null : await callersList(call, after);
  const { urls: added, ...read } = await readUrlList(bytes, { base, column }).catch(
    (error: unknown) => {
      throw error instanceof UrlListError
        ? new InputError(withoutCredentials(error.message))
        : error;
    },
  );
  const urls = earlier === null ? added : [...new Set(earlier.urls.concat(added))];
  const list = listReadingOf(name, read);
  list.rejectedRows = (earlier?.list.rejectedRows ?? []).concat(list.rejectedRows);
  if (urls.length + list.rejectedRows.length > MAX_ROWS) {
    throw new InputError(
      `An uploaded list has at most ${MAX_ROWS} rows. Split it over several audits.`,
    );
  }
  const { account, projectId } = caller;
  const { listId, expiresAt } = await storeUploadedList(platform, {
    account,
    projectId,
    urls,
    list,
  });
  return {
    listId,
    expiresAt: new Date(expiresAt).toISOString(),
    urlCount: urls.length,
    note: list.note,
    rejectedCount: list.rejectedRows.length,
    rejectedRows: list.rejectedRows.slice(0, REJECTED_SHOWN),
  };
}

/** The request with an uploaded list's URLs among its settings. */
export async function withUploadedList(
  call: Call,
  asked: CallersAudit,
  listId: string | undefined,
): Promise<CallersAudit> {
  if (listId === undefined) return asked;
  if ((asked.settings.listUrls?.length ?? 0) > 0) {
    throw new InputError('listId: give either this or listUrls.');
  }
  const { urls, list } = await callersList(call, listId);
  return { ...asked, settings: { ...asked.settings, listUrls: urls }, list };
}

/** A project keeps an uploaded list's URLs, as the upload expires. */
export async function withListAmongSettings<Asked extends Partial<Pick<CallersAudit, 'settings'>>>(
  call: Call,
  asked: Asked & { listId?: string },
): Promise<Asked> {
  const { settings } = await withUploadedList(
    call,
    { settings: asked.settings ?? {} },
    asked.listId,
  );
  return { ...asked, settings };
}
