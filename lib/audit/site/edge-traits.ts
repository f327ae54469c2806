import {
  isNofollowLink,
  type Link,
  type LinkRegion,
  type ResourceKind,
} from '../../facts/document.js';

/** The way in which a page names a URL. */
export type Use = Link['element'] | ResourceKind;

/** What many edges have in common; each distinct combination is held once. */
export interface EdgeTraits extends Pick<Link, 'isUnnamed' | 'isHidden' | 'inCode' | 'isScripted'> {
  use: Use;
  region: LinkRegion;
  rel: string;
  /** By its own rel. Its page's robots rules may say so too. */
  nofollow: boolean;
}

/** `source` is the id of the page that the edge is on. */
export type EdgeFilter = (traits: EdgeTraits, source: number) => boolean;

export const isLink = ({ use }: EdgeTraits) => use === 'a' || use === 'frame';
export const isAnchor = ({ use }: EdgeTraits) => use === 'a';

const PLAIN_LINK: EdgeTraits = { use: 'a', region: 'body', rel: '', nofollow: false };

function areAlike(one: Link, other: Link): boolean {
  return (
    one.element === other.element &&
    one.region === other.region &&
    one.rel === other.rel &&
    one.isUnnamed === other.isUnnamed &&
    one.isHidden === other.isHidden &&
    one.isScripted === other.isScripted &&
    one.inCode === other.inCode
  );
}

function traitsOf(link: Link): EdgeTraits {
  const { element: use, region, rel = '', isUnnamed, isHidden, inCode, isScripted } = link;
  return {
    use,
    region,
    rel,
    nofollow: isNofollowLink(link),
    isUnnamed,
    isHidden,
    inCode,
    isScripted,
  };
}

/** Numbers the distinct combinations. */
export class TraitTable {
  readonly #traitSets: EdgeTraits[] = [];
  readonly #traitIds = new Map<string, number>();
  readonly #resourceIds = new Map<ResourceKind, number>();
  /** The links of a region are mostly alike, which saves building a key for each. */
  readonly #byRegion = new Map<LinkRegion, { link: Link; id: number }>();
  #previous: { link: Link; id: number } | undefined;

  constructor(saved: readonly EdgeTraits[] = []) {
    for (const traits of saved) this.#internTraits(traits);
  }

  save(): readonly EdgeTraits[] {
    return this.#traitSets;
  }

  at(id: number): EdgeTraits {
    return this.#traitSets[id] ?? PLAIN_LINK;
  }

  some(counts: (traits: EdgeTraits) => boolean): boolean {
    return this.#traitSets.some(counts);
  }

  ofLink(link: Link): number {
    let last = this.#previous;
    if (last?.link.region !== link.region) last = this.#byRegion.get(link.region);
    if (last === undefined || !areAlike(last.link, link)) {
      last = { link, id: this.#internTraits(traitsOf(link)) };
      this.#byRegion.set(link.region, last);
    }
    return (this.#previous = last).id;
  }

  ofResource(use: ResourceKind): number {
    let id = this.#resourceIds.get(use);
    if (id === undefined)
      this.#resourceIds.set(use, (id = this.#internTraits({ ...PLAIN_LINK, use })));
    return id;
  }

  #internTraits(traits: EdgeTraits): number {
    const { use, region, isUnnamed, isHidden, inCode, isScripted, rel } = traits;
    const key = `${use} ${region} ${isUnnamed ? 'u' : ''}${isHidden ? 'h' : ''}${inCode ? 'c' : ''}${isScripted ? 's' : ''} ${rel}`;
    let id = this.#traitIds.get(key);
    if (id === undefined) this.#traitIds.set(key, (id = this.#traitSets.push(traits) - 1));
    return id;
  }
}
