import {
  SITEMAP_MAX_ADDRESS_LENGTH,
  type SitemapEntry,
  type SitemapFacts,
} from '../../facts/sitemap.js';
import { isHttpUrl, resolveUrl } from '../../scope/url.js';
import { excerpt } from './excerpt.js';

export type Listing = Pick<SitemapFacts, 'entries' | 'invalidEntries' | 'entryCount'>;

const MAX_EXAMPLES = 10;

/** Five times what the protocol allows. 50 MiB have room for five million. */
const MAX_ENTRIES_READ = 250_000;

/** More than servers accept in a request line. */
const MAX_ADDRESS_LENGTH = 16_384;

/** A base is copied into every URL resolved against it, so a long one would multiply the file. */
const MAX_BASE_LENGTH = 512;

/** Undecodable bytes, swallowed markup or a second address: to request it would be to guess. */
const GARBLED = /\uFFFD|<\/|[\t\r\n]|[ ]https?:\/\//;

export function emptyListing(): Listing {
  return { entries: [], invalidEntries: { count: 0, examples: [] }, entryCount: 0 };
}

export function isFull({ entryCount }: Listing): boolean {
  return entryCount >= MAX_ENTRIES_READ;
}

/** `address` is the entry's URL as written. */
export function addEntry(listing: Listing, entry: SitemapEntry, address: string): void {
  listing.entryCount++;
  const isTooLong = address.length > SITEMAP_MAX_ADDRESS_LENGTH;
  listing.entries.push(isTooLong ? { ...entry, isTooLong } : entry);
}

/** `address` is empty where the entry has none. */
export function addInvalidEntry(listing: Listing, address: string): void {
  const { examples } = listing.invalidEntries;
  listing.entryCount++;
  listing.invalidEntries.count++;
  if (address !== '' && examples.length < MAX_EXAMPLES) examples.push(excerpt(address));
}

export function isAbsolute(address: string): boolean {
  return /^https?:\/\/[^/]/i.test(address);
}

/** The http(s) URL that an address names. Without a base, it must be absolute. */
export function httpUrlOf(address: string, base: string | null = null): string | null {
  if (address.length > MAX_ADDRESS_LENGTH) return null;
  const usableBase = base !== null && base.length <= MAX_BASE_LENGTH ? base : undefined;
  if ((!isAbsolute(address) && usableBase === undefined) || GARBLED.test(address)) return null;
  const url = resolveUrl(address, usableBase)?.href;
  return url !== undefined && isHttpUrl(url) ? url : null;
}
