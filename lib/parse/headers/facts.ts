import type { DocumentFacts } from '../../facts/document.js';
import { isHttpUrl, resolveUrl } from '../../scope/url.js';
import { CANONICAL_QUALIFIERS, judgeCanonical } from '../canonical.js';
import { annotatedLanguage, relTokens } from '../link-relations.js';
import type { ResponseHeaders } from './headers.js';
import { parseLinkHeader } from './link.js';
import { escapeHighBytes } from './location.js';
import { leadingElsewhere, parseRefresh } from './refresh.js';
import { headerRobotsRules } from './robots-rules.js';

export interface HeaderFacts extends Pick<
  DocumentFacts,
  'canonicals' | 'alternates' | 'directives' | 'refresh'
> {
  /** A valid Refresh header, even one that only reloads, puts any meta refresh out of force. */
  refreshes: boolean;
}

export function readHeaderFacts(pageUrl: string, headers: ResponseHeaders): HeaderFacts {
  if ((headers.link ?? headers.refresh ?? headers['x-robots-tag']) === undefined)
    return { canonicals: [], alternates: [], directives: [], refresh: null, refreshes: false };
  const resolve = (href: string) => resolveUrl(href, pageUrl)?.href ?? null;
  const refresh = parseRefresh(escapeHighBytes(headers.refresh?.[0] ?? ''));
  const facts: HeaderFacts = {
    canonicals: [],
    alternates: [],
    directives: (headers['x-robots-tag'] ?? [])
      .map((value) => ({ source: 'X-Robots-Tag' as const, rules: headerRobotsRules(value) }))
      .filter(({ rules }) => rules.length > 0),
    refresh: leadingElsewhere(refresh, pageUrl, resolve),
    refreshes: refresh !== null,
  };

  for (const { href, parameters } of (headers.link ?? []).flatMap(parseLinkHeader)) {
    const anchor = parameters.get('anchor');
    const isAboutAnotherUrl = anchor !== undefined && resolve(anchor) !== pageUrl;
    if (isAboutAnotherUrl) continue;
    const rel = relTokens(parameters.get('rel'));
    if (rel.includes('canonical')) {
      const isQualified = CANONICAL_QUALIFIERS.some((name) => parameters.has(name));
      facts.canonicals.push(
        judgeCanonical({ place: 'header', href, isQualified }, pageUrl, resolve),
      );
    }
    if (rel.includes('alternate')) {
      const hreflang = annotatedLanguage((name) => parameters.get(name) ?? null);
      const url = resolve(href);
      if (hreflang !== null && url !== null && isHttpUrl(url))
        facts.alternates.push({ hreflang, url });
    }
  }
  return facts;
}
