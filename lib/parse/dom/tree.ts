import { load, type CheerioAPI } from 'cheerio';
import {
  childrenOf,
  isElement,
  setChildren,
  walk,
  type DomDocument,
  type DomElement,
  type DomNode,
} from './nodes.js';

/** A page as a browser holds it before any script has run. */
export interface DomTree {
  $: CheerioAPI;
  document: DomDocument;
  /** By host. No selector reaches into them. */
  shadowRoots: Map<DomNode, readonly DomNode[]>;
  /** What each template held. In the tree it is empty. */
  templates: Map<DomNode, DomNode[]>;
  /** The page passed a limit, and the rest of it is missing. */
  isCut: boolean;
}

export const HTML_NAMESPACE = 'http://www.w3.org/1999/xhtml';

// Chromium makes all that is deeper a child of the element at this depth.
const DEEPEST_PARENT = 512;
// Reopened formatting elements let a small page ask for gigabytes.
const MAX_ELEMENTS = 300_000;
// parse5 looks through the open elements at most tags.
const MAX_OPEN_ELEMENTS = 5000;
const SHADOW_MODE = /^(?:open|closed)$/i;

// The adapter that cheerio chose, as its package is not ours to import.
const ADAPTER = load('').root().options.treeAdapter;

class LimitReached extends Error {}

/** The standard's tree, up to the place where the page passes a limit. */
function parseHtml(markup: string): Pick<DomTree, 'document' | 'isCut'> {
  if (ADAPTER === undefined) throw new Error('cheerio no longer shows its tree adapter.');
  const document = ADAPTER.createDocument();
  let elements = 0;
  let open = 0;
  const treeAdapter: typeof ADAPTER = {
    ...ADAPTER,
    createDocument: () => document,
    onItemPush() {
      if (++elements > MAX_ELEMENTS || ++open > MAX_OPEN_ELEMENTS) throw new LimitReached();
    },
    onItemPop() {
      open--;
    },
  };
  try {
    load(markup, { treeAdapter, scriptingEnabled: true });
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return { document, isCut: true };
  }
  return { document, isCut: false };
}

/** The XML parser cannot be stopped half-way, so it is given only what is within the limits. */
function parseXml(markup: string): Pick<DomTree, 'document' | 'isCut'> {
  let [elements, open, end] = [0, 0, markup.length];
  for (const { 0: sign, index } of markup.matchAll(/<\/|\/>|<(?![!?])/g)) {
    if (sign !== '<') open = Math.max(open - 1, 0);
    else if (++elements > MAX_ELEMENTS || ++open > MAX_OPEN_ELEMENTS) {
      end = index;
      break;
    }
  }
  return { document: load(markup.slice(0, end), { xml: true })._root, isCut: end < markup.length };
}

function isTemplate(node: DomNode): node is DomElement {
  return (
    isElement(node) &&
    node.name === 'template' &&
    (node.namespace ?? HTML_NAMESPACE) === HTML_NAMESPACE
  );
}

/** Empties templates, and removes those that declare a shadow root. */
function detachTemplates(document: DomDocument): Pick<DomTree, 'shadowRoots' | 'templates'> {
  const templates: DomTree['templates'] = new Map();
  const shadowRoots: DomTree['shadowRoots'] = new Map();
  const declaresShadow = (node: DomNode) =>
    isTemplate(node) && SHADOW_MODE.test(node.attribs.shadowrootmode ?? '');
  walk([document], (node) => {
    if (!isElement(node)) return childrenOf(node);
    if (isTemplate(node)) templates.set(node, node.children.splice(0));
    const shadow = node.children.find(declaresShadow);
    if (shadow === undefined) return node.children;
    setChildren(
      node,
      node.children.filter((child) => child !== shadow),
    );
    shadowRoots.set(node, childrenOf(shadow));
    return [...childrenOf(shadow), ...node.children];
  });
  return { shadowRoots, templates };
}

function flatten(parent: DomElement): void {
  const children: DomNode[] = [];
  walk(parent.children, (node, depth) => {
    if (depth === 1 || isElement(node)) children.push(node);
    if (!isElement(node)) return [];
    const inner = node.children;
    setChildren(
      node,
      inner.filter((child) => !isElement(child)),
    );
    return inner;
  });
  setChildren(parent, children);
}

/** This also keeps the selector engines, which recurse, within the stack. */
function limitDepth(document: DomDocument): void {
  walk(document.children, (node, depth) => {
    if (depth < DEEPEST_PARENT) return childrenOf(node);
    if (isElement(node)) flatten(node);
    return [];
  });
}

export function buildTree(markup: string, isXml = false): DomTree {
  const { document, isCut } = isXml ? parseXml(markup) : parseHtml(markup);
  const detached = detachTemplates(document);
  limitDepth(document);
  const $ = load(document, { xml: isXml, quirksMode: document['x-mode'] === 'quirks' });
  return { $, document, ...detached, isCut };
}
