import type { MarkupFacts, PageCut } from '../../facts/markup.js';
import type { StructuredDataFacts } from '../../facts/structured-data.js';
import { MAX_NODES } from '../structured-data/nodes.js';
import { MAX_H1, MAX_H2, type Collector } from './collector.js';
import { MAX_FORMS } from './controls.js';
import { MAX_IMAGES, MAX_MEDIA } from './embed-facts.js';
import type { Resolver } from './resolver.js';

/** Names the limits that a page reached. To be called once all its URLs are resolved. */
export function withCuts(
  markup: MarkupFacts,
  page: Collector,
  resolver: Resolver,
  structuredData: StructuredDataFacts | null,
): MarkupFacts {
  const cuts: PageCut[] = [];
  if (page.links.isCut || resolver.hasGivenUp()) cuts.push('links');
  if (resolver.metOverlongUrl) cuts.push('long-urls');
  if (page.metadata.isCut) cuts.push('metadata');
  if (markup.images?.length === MAX_IMAGES) cuts.push('images');
  if (markup.media?.length === MAX_MEDIA) cuts.push('media');
  if (page.controls.forms.length === MAX_FORMS) cuts.push('forms');
  if (page.h1.length === MAX_H1 || page.h2.length === MAX_H2) cuts.push('headings');
  if (page.structured.isCut || structuredData?.nodes.length === MAX_NODES)
    cuts.push('structured-data');
  return cuts.length === 0 ? markup : { ...markup, cuts };
}
