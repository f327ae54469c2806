// Which open elements a tag in the body closes, by the HTML standard's "in body" rules.

import {
  CLOSES_OTHERS,
  CLOSES_PARAGRAPH,
  FORMATTING,
  HEADING,
  SPECIAL,
  typeNamed,
  type ElementType,
} from './element-types.js';
import type { OpenElements } from './open-elements.js';

const BUTTON = typeNamed('button');
const DD = typeNamed('dd');
const DT = typeNamed('dt');
const OL = typeNamed('ol');
const P = typeNamed('p');
const SELECT = typeNamed('select');
const UL = typeNamed('ul');

export function closeParagraph(open: OpenElements): void {
  const depth = open.depthOf(P);
  if (depth >= open.current.scopeDepth && depth > open.depthOf(BUTTON)) open.closeFrom(depth);
}

export function closeInScope(open: OpenElements, type: ElementType): void {
  if (open.isInScope(type)) open.closeFrom(open.depthOf(type));
}

function closeItem(open: OpenElements, depth: number): void {
  if (depth >= open.current.itemBarrierDepth) open.closeFrom(depth);
}

/** The adoption agency algorithm's effect on the stack: blocks inside the element stay open. */
function closeFormatting(open: OpenElements, type: ElementType): void {
  const element = open.innermost(type);
  if (element === null || element.depth < open.current.scopeDepth) return;
  if (element.depth > open.current.specialDepth) return open.closeFrom(element.depth);
  open.closeFrom(open.current.specialDepth + 1);
  open.detach(element);
}

function closeOthers(open: OpenElements, type: ElementType): void {
  switch (type.name) {
    case 'li':
      return closeItem(open, open.depthOf(type));
    case 'dd':
    case 'dt':
      return closeItem(open, Math.max(open.depthOf(DD), open.depthOf(DT)));
    case 'a':
    case 'nobr':
      return closeFormatting(open, type);
    case 'button':
      return closeInScope(open, type);
    case 'input':
      return closeInScope(open, SELECT);
    case 'option':
    case 'optgroup':
      if (open.current.type.name === 'option') open.pop();
  }
}

export function closeBeforeStartTag(open: OpenElements, type: ElementType): void {
  if (type.traits & CLOSES_OTHERS) closeOthers(open, type);
  if (type.traits & CLOSES_PARAGRAPH) closeParagraph(open);
  if (type.traits & open.current.traits & HEADING) open.pop();
}

export function closeByEndTag(open: OpenElements, type: ElementType): void {
  const { current } = open;
  if (type.traits & FORMATTING) {
    closeFormatting(open, type);
  } else if (type.traits & HEADING) {
    // Any heading's end tag ends any heading.
    if (current.headingDepth >= current.scopeDepth) open.closeFrom(current.headingDepth);
  } else if (type === P) {
    closeParagraph(open);
  } else if (type.name === 'li') {
    const isInInnerList = Math.max(open.depthOf(UL), open.depthOf(OL)) > open.depthOf(type);
    if (!isInInnerList) closeInScope(open, type);
  } else if (type.traits & (SPECIAL | CLOSES_PARAGRAPH)) {
    closeInScope(open, type);
  } else if (open.depthOf(type) >= current.specialDepth) {
    open.closeFrom(open.depthOf(type));
  }
}
