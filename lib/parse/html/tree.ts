import {
  CODE,
  HAS_OWN_RULE,
  ORDINARY,
  RAW_TEXT,
  SETTLES_BODY,
  TABLE_PART,
  typeNamed,
  VOID,
  type ElementType,
} from './element-types.js';
import {
  breaksOut,
  closeForeign,
  continuesForeignContent,
  leaveForeignContent,
  pushForeign,
} from './foreign-content.js';
import {
  closeBeforeStartTag,
  closeByEndTag,
  closeInScope,
  closeParagraph,
} from './implied-ends.js';
import { OpenElements, type Namespace, type OpenElement } from './open-elements.js';
import type { Outline } from './outline.js';
import { closeInTable, isBetweenCells, makeRoomForTablePart } from './tables.js';
import { ATTRIBUTE, type Tag } from './tag.js';
import { isBlank, type TextForm } from './text.js';

export interface TreeListener {
  open(element: OpenElement, tag: Tag): void;
  close(element: OpenElement): void;
  text(parent: OpenElement, start: number, end: number, form: TextForm): void;
  /** An html or body tag. It opens nothing, but its attributes count. */
  rootTag(tag: Tag): void;
  /** A browser reopens a link that was closed along with its parent, so only this ends one. */
  linkEndTag(): void;
}

/** How the scanner is to read on after a start tag. */
type Sequel = 'markup' | 'raw text';

const A = typeNamed('a');
const DESC = typeNamed('desc');
const FORM = typeNamed('form');
const FRAMESET = typeNamed('frameset');
const IMG = typeNamed('img');
const TEMPLATE = typeNamed('template');

/** The HTML standard's tree construction, without the tree: it keeps only what is still open. */
export class Tree {
  readonly isXml: boolean;
  readonly #bytes: Buffer;
  readonly #outline: Outline;
  readonly #listener: TreeListener;
  readonly #open: OpenElements;
  #allowsFrameset = true;
  #isInForm = false;

  constructor(bytes: Buffer, isXml: boolean, outline: Outline, listener: TreeListener) {
    this.isXml = isXml;
    this.#bytes = bytes;
    this.#outline = outline;
    this.#listener = listener;
    this.#open = new OpenElements(listener);
  }

  allowsCdata(): boolean {
    return this.isXml || this.#open.current.namespace !== 'html';
  }

  doctype(): void {
    this.#outline.hasDoctype = true;
    this.#outline.isSnippet = false;
  }

  text(start: number, end: number, form: TextForm): void {
    const outline = this.#outline;
    if (outline.part !== 'body' || this.#allowsFrameset) {
      if (outline.part === 'frameset') return;
      if (!isBlank(this.#bytes, start, end)) {
        this.#allowsFrameset = false;
        if (outline.isBeforeBody() && !this.#isInTemplate()) outline.beginBody('text');
      }
    }
    this.#listener.text(this.#open.current, start, end, form);
  }

  /** The whole content of the element that was opened last. */
  rawText(start: number, end: number): void {
    const { current } = this.#open;
    const isEscaped = current.type.name === 'title' || current.type.name === 'textarea';
    this.#listener.text(current, start, end, isEscaped ? 'escaped' : 'literal');
    this.#open.pop();
  }

  /** Whether an element like this, if it holds only text, changes nothing about that text. */
  mayPassOver(tag: Tag): boolean {
    if ((tag.type.traits & (ORDINARY | CODE)) !== ORDINARY || tag.isTelling) return false;
    const { namespace, type } = this.#open.current;
    return (
      this.#outline.part === 'body' && namespace === 'html' && type !== DESC && !tag.isSelfClosing
    );
  }

  startTag(tag: Tag): Sequel {
    const open = this.#open;
    if (this.#outline.part === 'body' && open.current.namespace === 'html') {
      const { traits } = tag.type;
      if (traits & ORDINARY) return this.#insert(tag);
      if (!(traits & HAS_OWN_RULE) && !this.#allowsFrameset) return this.#closeAndInsert(tag);
    }
    if (continuesForeignContent(open.current, tag.type)) {
      if (!breaksOut(tag)) return this.#insertForeign(tag, open.current.namespace);
      leaveForeignContent(open);
    }
    if (this.#outline.part === 'frameset') return this.#startTagInFrameset(tag);
    if (!this.#isInTemplate()) this.#outline.startTag(tag.type);
    if (this.#allowsFrameset && this.#settlesBody(tag)) this.#allowsFrameset = false;
    return this.#startTagInBody(tag);
  }

  endTag(type: ElementType): void {
    const open = this.#open;
    if (open.current.namespace !== 'html' && closeForeign(open, type)) return;
    if (type === A) {
      if (open.current.type === A && open.current.namespace === 'html') {
        this.#listener.linkEndTag();
        return open.pop();
      }
      if (open.isInScope(A) || open.depthOf(A) === -1) this.#listener.linkEndTag();
    } else if (type === open.current.type && open.current.depth > 0 && type !== FORM) {
      return open.pop();
    }

    if (type === TEMPLATE) {
      if (this.#isInTemplate()) open.closeFrom(open.depthOf(TEMPLATE));
    } else if (type.traits & TABLE_PART || type.name === 'table') {
      closeInTable(open, type);
    } else if (type.name === 'form') {
      this.#endForm(type);
    } else {
      if (!this.#isInTemplate()) this.#outline.endTag(type);
      closeByEndTag(open, type);
    }
  }

  finish(): void {
    this.#open.closeFrom(1);
    this.#listener.linkEndTag();
  }

  #startTagInBody(tag: Tag): Sequel {
    const open = this.#open;
    switch (tag.type.name) {
      case 'html':
      case 'body':
        if (!this.#isInTemplate()) this.#listener.rootTag(tag);
        return 'markup';
      case 'head':
      case 'frame':
        return 'markup';
      case 'frameset':
        return this.#beginFrameset(tag);
      case 'svg':
      case 'math':
        return this.#insertForeign(tag, tag.type.name);
      case 'form':
        return this.#beginForm(tag);
      case 'image':
        tag.type = IMG;
        break;
      case 'table':
        if (isBetweenCells(open)) closeInTable(open, tag.type);
        if (this.#outline.hasDoctype) closeParagraph(open);
        break;
      case 'select':
        if (!open.isInScope(tag.type)) break;
        closeInScope(open, tag.type);
        return 'markup';
    }
    return this.#closeAndInsert(tag);
  }

  #closeAndInsert(tag: Tag): Sequel {
    const open = this.#open;
    if (tag.type.traits & TABLE_PART && !makeRoomForTablePart(open, tag.type)) return 'markup';
    if (!this.isXml) closeBeforeStartTag(open, tag.type);
    return this.#insert(tag);
  }

  #insert(tag: Tag): Sequel {
    const { type } = tag;
    this.#listener.open(this.#open.push(type, 'html', type.traits), tag);
    if (type.traits & VOID || (this.isXml && tag.isSelfClosing)) {
      if (type === A) this.#listener.linkEndTag();
      this.#open.pop();
      return 'markup';
    }
    return type.traits & RAW_TEXT ? 'raw text' : 'markup';
  }

  #insertForeign(tag: Tag, namespace: Namespace): Sequel {
    this.#listener.open(pushForeign(this.#open, tag, namespace), tag);
    if (tag.isSelfClosing) this.#open.pop();
    return 'markup';
  }

  #beginForm(tag: Tag): Sequel {
    if (!this.#isInTemplate()) {
      if (this.#isInForm) return 'markup';
      this.#isInForm = true;
    }
    const staysEmpty = isBetweenCells(this.#open);
    if (!staysEmpty) closeParagraph(this.#open);
    this.#insert(tag);
    if (staysEmpty && this.#open.current.type === tag.type) this.#open.pop();
    return 'markup';
  }

  #endForm(type: ElementType): void {
    const open = this.#open;
    if (this.#isInTemplate()) return closeInScope(open, type);
    const form = this.#isInForm && open.isInScope(type) ? open.innermost(type) : null;
    this.#isInForm = false;
    if (form === null) return;
    open.closeImplied();
    open.detach(form);
  }

  #settlesBody(tag: Tag): boolean {
    if (!(tag.type.traits & SETTLES_BODY) || this.#outline.isBeforeBody()) return false;
    return tag.type.name !== 'input' || tag.get(ATTRIBUTE.type)?.toLowerCase() !== 'hidden';
  }

  #beginFrameset(tag: Tag): Sequel {
    if (!this.#allowsFrameset || this.#isInTemplate()) return 'markup';
    this.finish();
    this.#outline.part = 'frameset';
    return this.#insert(tag);
  }

  #startTagInFrameset(tag: Tag): Sequel {
    const { name } = tag.type;
    if (name === 'html') this.#listener.rootTag(tag);
    const isAllowed =
      name === 'noframes' ||
      ((name === 'frame' || name === 'frameset') && this.#open.current.type === FRAMESET);
    return isAllowed ? this.#insert(tag) : 'markup';
  }

  #isInTemplate(): boolean {
    return this.#open.innermost(TEMPLATE) !== null;
  }
}
