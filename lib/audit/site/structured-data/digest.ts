import {
  URL_PROPERTIES,
  type BlockFault,
  type StructuredDataFacts,
} from '../../../facts/structured-data.js';
import { sharingIn } from '../sharing.js';
import type { UrlTable } from '../url-table.js';
import { valuesOf } from './node-reading.js';
import { gapsIn, type Gap } from './required.js';
import { retiredTypesIn } from './retired.js';
import { badValuesOf, isOfSchemaOrg, type BadValue } from './values.js';
import { SCHEMA_TYPES } from './vocabulary.js';

const MAX_KEPT = 10;

/** What the checks need of a page's structured data. Empty lists are left out. */
export interface StructuredDataDigest {
  faults?: BlockFault[];
  gaps?: Gap[];
  badValues?: BadValue[];
  unknownTypes?: string[];
  retiredTypes?: string[];
  /** The URLs it names that the crawl knows, for `namedUrls`. */
  urlCodes?: number[];
}

function firstDistinct<Item>(items: Iterable<Item>): Item[] {
  const distinct = new Map<string, Item>();
  for (const item of items) {
    if (distinct.set(JSON.stringify(item), item).size === MAX_KEPT) break;
  }
  return [...distinct.values()];
}

/** Applies the tables as a page arrives, so that its nodes need not be held. Null with nothing to keep. */
export function digestStructuredData(
  facts: StructuredDataFacts | null | undefined,
  urls: UrlTable,
): StructuredDataDigest | null {
  if (!facts) return null;
  const judged = facts.nodes.filter(isOfSchemaOrg);
  const urlCodes = new Set<number>();
  const badValues: BadValue[] = [];
  for (const node of judged) {
    if (node.values === undefined) continue;
    badValues.push(...badValuesOf(node));
    URL_PROPERTIES.forEach((property, at) => {
      for (const url of valuesOf(node, property)) {
        const id = urls.find(url);
        if (id !== undefined) urlCodes.add(id * URL_PROPERTIES.length + at);
      }
    });
  }
  const lists: Required<StructuredDataDigest> = {
    faults: facts.faults,
    gaps: firstDistinct(gapsIn(facts.nodes)),
    badValues: firstDistinct(badValues),
    unknownTypes: firstDistinct(facts.bareTypes.filter((type) => !SCHEMA_TYPES.has(type))),
    retiredTypes: retiredTypesIn(facts.nodes),
    urlCodes: [...urlCodes],
  };
  let digest: Record<string, unknown> | null = null;
  for (const [name, list] of Object.entries(lists)) {
    if (list.length > 0) (digest ??= {})[name] = sharingIn(urls).recent(name, list);
  }
  return digest;
}

/** Each with its id in the URL table. */
export function namedUrls({
  urlCodes = [],
}: StructuredDataDigest): { property: string; id: number }[] {
  const { length } = URL_PROPERTIES;
  return urlCodes.map((code) => ({
    property: URL_PROPERTIES[code % length] ?? '',
    id: Math.floor(code / length),
  }));
}
