import {
  INDEX_LIMIT_BYTES,
  type DocumentFacts,
  type HtmlFacts,
  type Link,
  type ResourceReference,
} from '../../facts/document.js';
import { hostOf, withoutWww } from '../../scope/url.js';
import { judgeCanonical } from '../canonical.js';
import type { ContentType } from '../headers/content-type.js';
import { leadingElsewhere } from '../headers/refresh.js';
import { hreflangFaultsOf } from '../hreflang.js';
import { readStructuredData } from '../structured-data/read.js';
import { charsetFaultOf } from './charset-fault.js';
import { Collector } from './collector.js';
import { withCuts } from './cuts.js';
import { isLikelyUtf8, sniffEncoding, toUtf8 } from './encoding.js';
import { addTraits, type WrittenLink } from './links.js';
import { markupFactsOf } from './markup-facts.js';
import { fragmentOf, Resolver } from './resolver.js';
import { isUnfilledTemplate, type WrittenResource } from './resources.js';
import { Scanner } from './scanner.js';
import { Tree } from './tree.js';

type Links = Pick<DocumentFacts, 'linkTargets' | 'links'>;

function collect(bytes: Buffer, isXml: boolean): Collector {
  const source = bytes.toString('latin1');
  const collector = new Collector(bytes, source, isXml);
  new Scanner(bytes, source, new Tree(bytes, isXml, collector.outline, collector)).scan();
  collector.pageText.endWord();
  return collector;
}

/** Like a browser, it starts again when a meta element shows that the encoding was guessed wrong. */
export function readPage(
  body: Buffer,
  charset: string | null,
  isXml: boolean,
): { page: Collector; encoding: string; isDeclared: boolean } {
  // The prescan is slow, and whatever it finds, a meta element has the last word.
  let asSent = isLikelyUtf8(body, charset, isXml) ? collect(body, isXml) : undefined;
  if (asSent?.metadata.encoding === 'utf-8')
    return { page: asSent, encoding: 'utf-8', isDeclared: true };
  const collectAs = (encoding: string) => {
    const bytes = toUtf8(body, encoding);
    return bytes === body ? (asSent ??= collect(body, isXml)) : collect(bytes, isXml);
  };
  const sniffed = sniffEncoding(body, charset, isXml);
  const page = collectAs(sniffed.name);
  const encoding = sniffed.isCertain ? sniffed.name : (page.metadata.encoding ?? sniffed.name);
  return {
    page: encoding === sniffed.name ? page : collectAs(encoding),
    encoding,
    isDeclared: sniffed.isDeclared || page.metadata.encoding !== null,
  };
}

export function targetOf({ href }: { href: string }, resolver: Resolver): string | null {
  return isUnfilledTemplate(href) ? null : resolver.resolveHttp(href);
}

function resolveLinks(written: readonly WrittenLink[], resolver: Resolver): Links {
  const targets = new Map<string, number>();
  const links: Link[] = [];
  for (const source of written) {
    const url = (source.url = targetOf(source, resolver));
    if (url === null) continue;
    let target = targets.get(url);
    if (target === undefined) targets.set(url, (target = targets.size));

    const { element, text, region } = source;
    const fragment = fragmentOf(source.href);
    const link: Link =
      fragment === undefined
        ? { target, element, text, region }
        : { target, element, text, region, fragment };
    if (source.rel?.length) link.rel = source.rel.join(' ');
    addTraits(link, source);
    links.push(link);
  }
  return { linkTargets: [...targets.keys()], links };
}

function resolveResources(
  written: readonly WrittenResource[],
  resolver: Resolver,
): ResourceReference[] {
  const resources = new Map<string, ResourceReference>();
  for (const { href, kind } of written) {
    const url = resolver.resolveHttp(href);
    if (url !== null && !resources.has(url)) resources.set(url, { url, kind });
  }
  return [...resources.values()];
}

function countInternalLinks({ links, linkTargets }: Links, pageUrl: string): number {
  const site = withoutWww(hostOf(pageUrl));
  const isInternal = linkTargets.map((url) => withoutWww(hostOf(url)) === site);
  return links.filter(({ target, element }) => element === 'a' && isInternal[target]).length;
}

function pastIndexLimit(
  page: Collector,
  body: Buffer,
  encoding: string,
  resolver: Resolver,
): HtmlFacts['pastIndexLimit'] {
  if (body.length <= INDEX_LIMIT_BYTES) return [];
  // Offsets are in the page's UTF-8 form, and the limit is in the bytes that were sent.
  const limit = toUtf8(body.subarray(0, INDEX_LIMIT_BYTES), encoding).length;
  const isLinkPast = (link: WrittenLink) =>
    link.offset >= limit && targetOf(link, resolver) !== null;
  const past: HtmlFacts['pastIndexLimit'] = [];
  if (page.titles.firstOffset >= limit) past.push('title');
  if (page.metadata.canonicals.some(({ offset }) => offset >= limit)) past.push('canonical');
  if (page.structured.lastOffset >= limit) past.push('structured data');
  if (page.links.all.some(isLinkPast)) past.push('links');
  return past;
}

/** All that a page's markup says, from one pass over it. */
export function readMarkupFacts(
  url: string,
  bytes: Uint8Array,
  contentType: ContentType,
): DocumentFacts {
  const body = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isXml = contentType.type === 'application/xhtml+xml';
  const { page, encoding, isDeclared } = readPage(body, contentType.charset, isXml);
  const { metadata, outline } = page;

  const resolver = new Resolver(url, metadata.base, encoding);
  const resolve = (href: string) => resolver.resolve(href);
  // These come first, as the resolver gives up on a page that has too many URLs.
  const canonicals = metadata.canonicals.map((canonical) =>
    judgeCanonical(canonical, url, resolve),
  );
  const refresh = leadingElsewhere(metadata.refresh, url, resolve);
  const links = resolveLinks(page.links.all, resolver);
  const hreflangFaults = hreflangFaultsOf(metadata.hreflangs, (href) => resolver.resolveHttp(href));
  const { jsonLd, microdata } = page.structured;
  const structuredData = readStructuredData({ jsonLd, microdata, baseUrl: resolver.base });
  return {
    linkTargets: links.linkTargets,
    links: links.links,
    resources: resolveResources(page.resources.all, resolver),
    canonicals,
    alternates: metadata.alternates.flatMap(({ hreflang, href }) => {
      const target = resolver.resolveHttp(href);
      return target === null ? [] : [{ hreflang, url: target }];
    }),
    hreflangFaults: hreflangFaults.length > 0 ? hreflangFaults : undefined,
    directives: metadata.directives,
    refresh,
    structuredData: structuredData ?? undefined,
    html: {
      encoding,
      title: page.titles.first,
      descriptions: metadata.descriptions,
      h1: page.h1,
      h2: page.h2.length > 0 ? page.h2.filter((text) => text !== '') : undefined,
      hasAriaH1: page.hasAriaH1,
      lang: metadata.lang || null,
      isSnippet: outline.isSnippet,
      isFrameset: outline.part === 'frameset',
      looksLikeAppShell:
        refresh === null && page.shell.isShell(() => countInternalLinks(links, url)),
      headClosedBy: outline.headClosedBy,
      next: resolver.resolveHttp(metadata.next),
      prev: resolver.resolveHttp(metadata.prev),
      ids: [...page.ids],
      pastIndexLimit: pastIndexLimit(page, body, encoding, resolver),
      markup: withCuts(
        markupFactsOf(page, url, resolver, charsetFaultOf(body, encoding, isDeclared)),
        page,
        resolver,
        structuredData,
      ),
    },
  };
}
