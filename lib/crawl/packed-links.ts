// As objects, links are most of a page's JSON, and of the time to write, compress and read it. So
// they are one flat list: for each its target, code and text, then any fragment, then any rel.
import type { DocumentFacts, Link, LinkRegion } from '../facts/document.js';

export type PackedDocument = Omit<DocumentFacts, 'links'> & { packedLinks: (number | string)[] };

// These numbers are stored. The lowest three bits of a code are the region.
const REGION_CODES: Record<LinkRegion, number> = {
  body: 0,
  main: 1,
  nav: 2,
  header: 3,
  footer: 4,
  aside: 5,
};
const REGIONS = Object.keys(REGION_CODES) as LinkRegion[];
const REGION_MASK = 7;
/** By type, a field that is added to a link must be added here. */
const BITS: Record<Exclude<keyof Link, 'target' | 'text' | 'region'>, number> = {
  fragment: 8,
  rel: 16,
  element: 32,
  isUnnamed: 64,
  isHidden: 128,
  isButton: 256,
  inCode: 512,
  isScripted: 1024,
};
const FLAGS = ['isUnnamed', 'isHidden', 'isButton', 'inCode', 'isScripted'] as const;

function pack(links: readonly Link[]): PackedDocument['packedLinks'] {
  const flat: PackedDocument['packedLinks'] = [];
  for (const link of links) {
    const { fragment, rel } = link;
    let code = REGION_CODES[link.region];
    if (fragment !== undefined) code |= BITS.fragment;
    if (rel !== undefined) code |= BITS.rel;
    if (link.element === 'frame') code |= BITS.element;
    if (link.isUnnamed) code |= BITS.isUnnamed;
    if (link.isHidden) code |= BITS.isHidden;
    if (link.isButton) code |= BITS.isButton;
    if (link.inCode) code |= BITS.inCode;
    if (link.isScripted) code |= BITS.isScripted;
    flat.push(link.target, code, link.text);
    if (fragment !== undefined) flat.push(fragment);
    if (rel !== undefined) flat.push(rel);
  }
  return flat;
}

function unpack(flat: PackedDocument['packedLinks']): Link[] {
  const links: Link[] = [];
  for (let at = 0; at < flat.length;) {
    const target = flat[at++] as number;
    const code = flat[at++] as number;
    const text = flat[at++] as string;
    const element = code & BITS.element ? 'frame' : 'a';
    const region = REGIONS[code & REGION_MASK] ?? 'body';
    const link: Link =
      code & BITS.fragment
        ? { target, element, text, region, fragment: flat[at++] as string }
        : { target, element, text, region };
    if (code & BITS.rel) link.rel = flat[at++] as string;
    if (code >= BITS.isUnnamed) for (const flag of FLAGS) if (code & BITS[flag]) link[flag] = true;
    links.push(link);
  }
  return links;
}

export function withPackedLinks({ links, ...rest }: DocumentFacts): PackedDocument {
  return Object.assign(rest, { packedLinks: pack(links) });
}

/** An earlier release stored the links as they are. */
export function withUnpackedLinks(document: PackedDocument | DocumentFacts): DocumentFacts {
  if (!('packedLinks' in document)) return document;
  const { packedLinks, ...rest } = document;
  return Object.assign(rest, { links: unpack(packedLinks) });
}
