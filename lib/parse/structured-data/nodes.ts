import {
  DATE_PROPERTIES,
  PRICE_PROPERTIES,
  URL_PROPERTIES,
  type StructuredNode,
} from '../../facts/structured-data.js';
import { isHttpUrl, resolveUrl } from '../../scope/url.js';

export const MAX_DEPTH = 30;
export const MAX_NAME_LENGTH = 100;
export const MAX_NODES = 500;
const MAX_NAMES = 100;
const MAX_VALUES = 10;
const MAX_VALUE_LENGTH = 100;
const MAX_URL_LENGTH = 500;

const KEPT_AS_TEXT = new Set([
  ...DATE_PROPERTIES,
  ...PRICE_PROPERTIES,
  ...['priceCurrency', 'availability', 'ratingValue', 'bestRating', 'worstRating'],
  ...['position', 'eduQuestionType'],
]);

export interface NodeDraft {
  index: number;
  types: Set<string>;
  has: Set<string>;
  values: Map<string, Set<string>>;
  children: Map<string, Set<number>>;
  hasId: boolean;
  isTop: boolean;
  isPartial: boolean;
}

function addTo<Item>(lists: Map<string, Set<Item>>, name: string, item: Item, most: number): void {
  const list = lists.get(name) ?? new Set();
  if (list.size < most) lists.set(name, list.add(item));
}

function asRecord<Item>(lists: Map<string, Set<Item>>): Record<string, Item[]> {
  return Object.fromEntries([...lists].map(([name, list]) => [name, [...list]]));
}

/** Gathers the nodes of all of a page's blocks and items, within fixed bounds. */
export class Nodes {
  readonly #baseUrl: string;
  readonly #drafts: NodeDraft[] = [];
  readonly #byId = new Map<string, NodeDraft>();
  #isCutShort = false;

  constructor(baseUrl: string) {
    this.#baseUrl = baseUrl;
  }

  /** The node with this id, or a new one. Null when the page has too many, or nests too deep. */
  open(id: string | undefined, depth: number): NodeDraft | null {
    const key = id === undefined ? undefined : this.#keyOf(id);
    const known = key === undefined ? undefined : this.#byId.get(key);
    if (depth > MAX_DEPTH || (known === undefined && this.#drafts.length === MAX_NODES)) {
      this.#isCutShort = true;
      return null;
    }
    if (known !== undefined) return known;
    const draft: NodeDraft = {
      index: this.#drafts.length,
      types: new Set(),
      has: new Set(),
      values: new Map(),
      children: new Map(),
      hasId: key !== undefined,
      isTop: false,
      isPartial: false,
    };
    this.#drafts.push(draft);
    if (key !== undefined) this.#byId.set(key, draft);
    return draft;
  }

  addType(node: NodeDraft, type: string): void {
    if (node.types.size < MAX_VALUES) node.types.add(type.slice(0, MAX_NAME_LENGTH));
  }

  addText(node: NodeDraft, property: string, written: string): void {
    const text = written.trim();
    if (text === '' || !this.#addProperty(node, property)) return;
    if (KEPT_AS_TEXT.has(property)) {
      addTo(node.values, property, text.slice(0, MAX_VALUE_LENGTH), MAX_VALUES);
    } else if (URL_PROPERTIES.includes(property) && text.length <= MAX_URL_LENGTH) {
      const url = resolveUrl(text, this.#baseUrl)?.href ?? '';
      if (isHttpUrl(url) && url.length <= MAX_URL_LENGTH) {
        addTo(node.values, property, url, MAX_VALUES);
      }
    }
  }

  addChild(node: NodeDraft, property: string, child: NodeDraft | null): void {
    if (!this.#addProperty(node, property)) return;
    if (child === null) node.isPartial = true;
    else addTo(node.children, property, child.index, MAX_NODES);
  }

  finish(): StructuredNode[] {
    return this.#drafts.map(({ types, has, values, children, hasId, isTop, isPartial }) => {
      // A bare reference is described elsewhere, and so may anything be that has an id.
      const mayHaveMore = isPartial || (hasId && (has.size === 0 || this.#isCutShort));
      return {
        types: [...types],
        has: [...has],
        ...(values.size > 0 ? { values: asRecord(values) } : null),
        ...(children.size > 0 ? { children: asRecord(children) } : null),
        ...(isTop ? { isTop } : null),
        ...(mayHaveMore ? { isPartial: true } : null),
      };
    });
  }

  #addProperty(node: NodeDraft, property: string): boolean {
    if (property.length > MAX_NAME_LENGTH) return false;
    if (node.has.size < MAX_NAMES) node.has.add(property);
    else node.isPartial = true;
    return node.has.has(property);
  }

  #keyOf(id: string): string {
    if (id.startsWith('_:') || id.length > MAX_URL_LENGTH) return id.slice(0, 4 * MAX_URL_LENGTH);
    return URL.parse(id, this.#baseUrl)?.href ?? id;
  }
}
