import type { DocumentFacts } from '../facts/document.js';
import { readContentType } from './headers/content-type.js';
import { readHeaderFacts } from './headers/facts.js';
import type { ResponseHeaders } from './headers/headers.js';
import { headerHreflangFaults } from './hreflang.js';
import { readMarkupFacts } from './html/facts.js';

/**
 * What a response says about itself. `url` is a serialised URL without fragment, and `body` is the
 * whole decompressed body of an HTML page, or null for anything else.
 */
export function readDocument(input: {
  url: string;
  headers: ResponseHeaders;
  body: Uint8Array | null;
}): DocumentFacts {
  const { url, headers, body } = input;
  const { canonicals, alternates, directives, refresh, refreshes } = readHeaderFacts(url, headers);
  if (body === null) {
    return {
      linkTargets: [],
      links: [],
      resources: [],
      canonicals,
      alternates,
      directives,
      refresh,
      html: null,
    };
  }

  const facts = readMarkupFacts(url, body, readContentType(headers));
  const faults = headerHreflangFaults(url, headers);
  if (faults.length > 0) facts.hreflangFaults = [...(facts.hreflangFaults ?? []), ...faults];
  for (const canonical of canonicals) facts.canonicals.push(canonical);
  for (const alternate of alternates) facts.alternates.push({ ...alternate, place: 'header' });
  for (const directive of directives) facts.directives.push(directive);
  if (refreshes) facts.refresh = refresh;
  return facts;
}
