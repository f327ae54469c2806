import type { PageRow } from '../audit/rows.js';
import type { Engine } from '../crawl/leg.js';
import { readSinglePage, type SinglePage } from '../crawl/single-page.js';
import { InputError } from '../settings/parse.js';
import { DEFAULT_ACCOUNT } from '../crawl/run/record.js';
import type { AuditPlan, AuditRequest } from './plan.js';
import { readProject } from './projects/projects.js';
import { reachFor } from './start.js';

type Fields = 'url' | 'status' | 'contentType' | 'title' | 'extracted' | 'matches';

/** What a crawl would record of one page. */
export interface TriedPage extends Pick<PageRow, Fields | 'extractionProblems' | 'pdf'> {
  /** Why nothing could be tried on it. */
  problem: string | null;
}

/** The request with one URL in place of all its sources. */
export function onOnePage<Asked extends AuditRequest>(asked: Asked, url: string): Asked {
  const none = { sitemapUrls: [], feedUrls: [], listUrls: [], pinnedUrls: [], migration: [] };
  const settings = { ...asked.settings, ...none, listFile: null, migrationFile: null };
  return { ...asked, settings: { ...settings, trustLastmod: false, startUrls: [url] } };
}

function rowOf({ url, visit, problem }: SinglePage): TriedPage {
  const { html = null, pdf = null, extraction } = visit?.document ?? {};
  const contentType = visit?.exchange.contentType ?? null;
  const otherType = `${url} is ${contentType ?? 'of no known type'}, which is not read.`;
  return {
    url,
    status: visit?.exchange.status ?? null,
    contentType,
    title: (html ?? pdf)?.title ?? null,
    extracted: extraction?.values ?? {},
    matches: extraction?.matches ?? {},
    extractionProblems: extraction?.problems ?? null,
    pdf,
    problem: problem ?? ((html ?? pdf) === null ? otherType : null),
  };
}

/** Tries a plan's extractions and matches on its start URL, and stores nothing. */
export async function tryExtraction(
  engine: Engine,
  { request, project, settings }: AuditPlan,
  { allowPrivate = false, signal = new AbortController().signal } = {},
): Promise<TriedPage> {
  const { platform, web } = engine;
  // An audit would create the project. Here its name can only be misspelt, which this says.
  if (request.project !== undefined && project === null)
    await readProject(platform, request.account ?? DEFAULT_ACCOUNT, request.project);
  const [url] = settings.startUrls;
  if (url === undefined) throw new InputError('Name the page to try.');
  const { addressPolicy, connection, session } = await reachFor(engine, settings, allowPrivate);
  if (settings.render) web.assertCanRender?.(settings);
  const client = web.openClient(addressPolicy, connection);
  const now = () => platform.clock.now();
  try {
    if (settings.render && client.openRenderer === undefined) {
      throw new InputError(
        "render: no browser runs here. Give render: false to try the page's source.",
      );
    }
    return rowOf(await readSinglePage(url, { settings, client, session, signal, now }));
  } catch (error) {
    if (!signal.aborted) throw error;
    return rowOf({ url, visit: null, problem: `${url} could not be read in the time allowed.` });
  } finally {
    await client.close();
  }
}
