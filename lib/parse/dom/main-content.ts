import type { DocumentFacts } from '../../facts/document.js';
import type { Image } from '../../facts/markup.js';
import { readMarkupFacts } from '../html/facts.js';
import { withTemplates } from './markup.js';
import { childrenOf, isElement, walk, type DomNode } from './nodes.js';
import { openPage, type PageResponse } from './page.js';
import { attempt, noteCutTree, select } from './regions.js';

const TABLE_PART = /^(?:caption|tbody|td|tfoot|th|thead|tr)$/;
const HTML = { type: 'text/html', charset: 'utf-8' };

/** A page that has nothing but the matches, in a main element. Empty without a match, and null for a page that is too large. */
function excerptOf(input: PageResponse, selector: string): string | null {
  const { tree, resolver } = openPage(input);
  // Half of the content would pass for all of it.
  if (tree.isCut) return null;
  const matches = new Set<DomNode>(select(tree, selector));
  const pieces: string[] = [];
  walk([tree.document], (node) => {
    if (!matches.has(node) || !isElement(node)) return childrenOf(node);
    // A parser drops the tags of a row or cell that is outside a table.
    const markup = tree.$.html(withTemplates(tree, node), { xml: false });
    const isCell = node.name === 'td' || node.name === 'th';
    pieces.push(TABLE_PART.test(node.name) && !isCell ? `<table>${markup}</table>` : markup);
    return [];
  });
  if (pieces.length === 0) return '';
  return `<base href="${resolver.base.replaceAll('&', '&amp;')}"><main>${pieces.join(' ')}`;
}

function placed(image: Image, inExcerpt: Image | undefined): Image {
  const outside = { ...image };
  delete outside.inMain;
  delete outside.lacksSize;
  if (!inExcerpt?.inMain) return outside;
  return { ...outside, inMain: true, ...(inExcerpt.lacksSize && { lacksSize: true }) };
}

/** The facts, with what a selector matches as the main content. Unchanged when it matches nothing. */
export function withSelectedContent(
  document: DocumentFacts,
  input: PageResponse,
  selector: string,
): DocumentFacts {
  const { html } = document;
  const excerpt = html?.markup && attempt(() => excerptOf(input, selector));
  if (excerpt === null) noteCutTree(document);
  const selected = excerpt && readMarkupFacts(input.url, Buffer.from(excerpt), HTML).html?.markup;
  if (!html?.markup || !selected) return document;

  const markup = { ...html.markup, content: { ...selected.content, source: 'selector' as const } };
  const shown = new Map(selected.images?.map((image) => [image.url, image]));
  if (markup.images)
    markup.images = markup.images.map((image) => placed(image, shown.get(image.url)));
  return { ...document, html: { ...html, markup } };
}
