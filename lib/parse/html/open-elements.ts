import type { LinkRegion } from '../../facts/document.js';
import {
  BOUNDS_SCOPE,
  HAS_IMPLIED_END,
  HEADING,
  HOLDS_TABLE_PARTS,
  KNOWN_TYPES,
  SPECIAL,
  TABLE_PART,
  typeNamed,
  YIELDS_TO_ITEMS,
  type ElementType,
} from './element-types.js';

export type Namespace = 'html' | 'svg' | 'math';

/** Shadow content is shown, but its titles, links to metadata and ids are not the document's. */
export type Presence = 'document' | 'shadow' | 'inert';

/**
 * An element that is still open. It knows the depth of its nearest ancestor of each class that
 * the parsing rules ask about, so no rule walks the stack and deep nesting stays linear.
 */
export class OpenElement {
  // Declared only: a field would be set twice for each element, the first time to undefined.
  declare readonly type: ElementType;
  declare readonly namespace: Namespace;
  declare readonly traits: number;
  declare readonly parent: OpenElement | null;
  declare readonly depth: number;

  declare readonly specialDepth: number;
  declare readonly scopeDepth: number;
  declare readonly headingDepth: number;
  declare readonly htmlDepth: number;
  /** Of the element past which a new list item does not look for an open one. */
  declare readonly itemBarrierDepth: number;
  /** The nearest table, part of a table, or template. */
  declare readonly tableContext: OpenElement | null;

  /** The next open element of the same type, further out. */
  declare namesake: OpenElement | null;
  /** It was ended by a misnested tag, and stays only until its children are closed. */
  declare isDetached: boolean;
  /** It is an SVG or MathML element whose children are HTML. */
  declare holdsHtml: boolean;

  // What its children inherit, and the listener may change.
  declare presence: Presence;
  declare region: LinkRegion;
  declare hidesText: boolean;
  /** The bits of `context.ts`. */
  declare context: number;

  declare onClose: (() => void) | null;

  constructor(type: ElementType, namespace: Namespace, traits: number, parent: OpenElement | null) {
    this.type = type;
    this.namespace = namespace;
    this.traits = traits;
    this.parent = parent;
    this.presence = parent?.presence ?? 'document';
    this.region = parent?.region ?? 'body';
    this.hidesText = parent?.hidesText ?? false;
    this.context = parent?.context ?? 0;

    const depth = parent === null ? 0 : parent.depth + 1;
    const barsItems = (traits & (SPECIAL | YIELDS_TO_ITEMS)) === SPECIAL;
    const isTabular = traits & (TABLE_PART | HOLDS_TABLE_PARTS);
    this.depth = depth;
    this.specialDepth = traits & SPECIAL ? depth : (parent?.specialDepth ?? 0);
    this.scopeDepth = traits & BOUNDS_SCOPE ? depth : (parent?.scopeDepth ?? 0);
    this.headingDepth = traits & HEADING ? depth : (parent?.headingDepth ?? -1);
    this.htmlDepth = namespace === 'html' ? depth : (parent?.htmlDepth ?? 0);
    this.itemBarrierDepth = barsItems ? depth : (parent?.itemBarrierDepth ?? 0);
    this.tableContext = isTabular ? this : (parent?.tableContext ?? null);
    this.namesake = null;
    this.isDetached = false;
    this.holdsHtml = false;
    this.onClose = null;
  }

  whenClosed(action: () => void): void {
    const earlier = this.onClose;
    this.onClose = () => {
      earlier?.();
      action();
    };
  }
}

// Past this, elements become siblings, so a page of nothing but start tags cannot fill the memory.
const MAX_DEPTH = 200_000;

function slotOf(type: ElementType, isForeign: boolean): number {
  return type.id * 2 + (isForeign ? 1 : 0);
}

/** The stack of open elements. Its root stands for html, head and body together. */
export class OpenElements {
  current = new OpenElement(typeNamed('html'), 'html', SPECIAL | BOUNDS_SCOPE, null);

  readonly #innermost = new Array<OpenElement | null>(KNOWN_TYPES.size * 2).fill(null);
  readonly #listener: { close(element: OpenElement): void };

  constructor(listener: { close(element: OpenElement): void }) {
    this.#listener = listener;
  }

  innermost(type: ElementType, isForeign = false): OpenElement | null {
    return this.#innermost[slotOf(type, isForeign)] ?? null;
  }

  /** -1 when no HTML element of the type is open. */
  depthOf(type: ElementType): number {
    return this.innermost(type)?.depth ?? -1;
  }

  isInScope(type: ElementType): boolean {
    return this.depthOf(type) >= this.current.scopeDepth;
  }

  push(type: ElementType, namespace: Namespace, traits: number): OpenElement {
    if (this.current.depth === MAX_DEPTH) this.pop();
    const element = new OpenElement(type, namespace, traits, this.current);
    const slot = slotOf(type, namespace !== 'html');
    element.namesake = this.#innermost[slot] ?? null;
    this.#innermost[slot] = element;
    this.current = element;
    return element;
  }

  pop(): void {
    const element = this.current;
    const { parent } = element;
    if (parent === null || parent.isDetached || element.isDetached)
      return this.closeFrom(element.depth);
    this.#unlist(element);
    this.#listener.close(element);
    this.current = parent;
  }

  /** Closes the element at a depth, and all within it. */
  closeFrom(depth: number): void {
    let element = this.current;
    while (element.parent !== null && (element.depth >= depth || element.isDetached)) {
      if (!element.isDetached) this.#unlist(element);
      this.#listener.close(element);
      element = this.current = element.parent;
    }
  }

  closeImplied(): void {
    while (this.current.traits & HAS_IMPLIED_END) this.pop();
  }

  /** Ends the innermost element of its type, and leaves its children open. */
  detach(element: OpenElement): void {
    this.#unlist(element);
    element.isDetached = true;
    if (element === this.current) this.pop();
  }

  #unlist(element: OpenElement): void {
    this.#innermost[slotOf(element.type, element.namespace !== 'html')] = element.namesake;
  }
}
