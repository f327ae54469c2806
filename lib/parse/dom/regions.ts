import type { DocumentFacts } from '../../facts/document.js';
import { splitSelector } from '../../settings/selector.js';
import { targetOf } from '../html/facts.js';
import { cssProblem, selectByCss } from './css.js';
import { childrenOf, isElement, walk, type DomElement, type DomNode } from './nodes.js';
import { openPage, type PageResponse } from './page.js';
import { withTimeLimit } from './time-limit.js';
import { HTML_NAMESPACE, type DomTree } from './tree.js';
import { canSelectElements, evaluateXPath, xpathProblem } from './xpath.js';

const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
// For building a page's tree, and again for each selector.
const TIME_LIMIT_MS = 10_000;

/** Why a selector cannot name a region, or null when it can. */
export function selectorProblem(text: string): string | null {
  const { language, source } = splitSelector(text);
  const quoted = JSON.stringify(source);
  if (source === '') return 'the selector is empty';
  if (language === 'css') {
    const problem = cssProblem(source);
    return problem === null ? null : `${quoted} is not a valid CSS selector (${problem})`;
  }
  const problem = xpathProblem(source);
  if (problem !== null) return `${quoted} is not valid XPath 1.0 (${problem})`;
  return canSelectElements(source)
    ? null
    : `${quoted} gives no elements: select the links or what holds them, such as //nav`;
}

export function select(tree: DomTree, text: string): DomNode[] {
  const { language, source } = splitSelector(text);
  if (language === 'css') return selectByCss(tree, source);
  const found = evaluateXPath(tree, source);
  if (!Array.isArray(found)) return [];
  return found.filter((node) => node.isElement).map((node) => node.source);
}

function hrefOf({ name, attribs, namespace = HTML_NAMESPACE }: DomElement): string | undefined {
  const isHtml = namespace === HTML_NAMESPACE;
  if (name === 'a' && (isHtml || namespace === SVG_NAMESPACE)) {
    // Only in XML does the attribute keep its prefix.
    return attribs.href ?? attribs['xlink:href'];
  }
  if (!isHtml) return undefined;
  if (name === 'area') return attribs.href;
  const isFrame = name === 'frame' || (name === 'iframe' && attribs.srcdoc === undefined);
  return isFrame && attribs.src?.trim() ? attribs.src : undefined;
}

export function attempt<Result>(task: () => Result): Result | null {
  try {
    return withTimeLimit(TIME_LIMIT_MS, task);
  } catch {
    return null;
  }
}

/** Records that a selector did not see all of the page, for its size or the time that it took. */
export function noteCutTree({ html }: DocumentFacts): void {
  if (html?.markup) html.markup.cuts = [...new Set(html.markup.cuts).add('tree')];
}

/**
 * The targets of the links that a selector matches or that are within a match, spelled as in
 * `linkTargets`. A selector that fails on this page adds none.
 */
export function linksInRegions(
  input: PageResponse,
  selectors: readonly string[],
  onCut?: () => void,
): Set<string> {
  const targets = new Set<string>();
  const page = attempt(() => openPage(input));
  if (page === null || page.tree.isCut) onCut?.();
  if (page === null) return targets;
  const { tree, resolver } = page;

  const found = selectors.map((text) => attempt(() => select(tree, text)));
  if (found.includes(null)) onCut?.();
  const regions = found.flatMap((nodes) => nodes ?? []);
  const seen = new Set<DomNode>();
  walk(regions, (node) => {
    if (seen.has(node)) return [];
    seen.add(node);
    const href = isElement(node) ? hrefOf(node) : undefined;
    const target = href === undefined ? null : targetOf({ href }, resolver);
    if (target !== null) targets.add(target);
    const shadow = tree.shadowRoots.get(node);
    return shadow === undefined ? childrenOf(node) : [...shadow, ...childrenOf(node)];
  });
  return targets;
}
