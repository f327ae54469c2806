import {
  addEntry,
  addInvalidEntry,
  emptyListing,
  httpUrlOf,
  isFull,
  type Listing,
} from './listing.js';

/** Reads one URL a line. The last line of an incomplete file may be half of one, and is left. */
export function readTextEntries(text: string, complete: boolean): Listing {
  const listing = emptyListing();
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (isFull(listing) || (!complete && index + line.length === text.length)) break;
    const address = line.trim();
    if (address === '') continue;
    const url = httpUrlOf(address);
    if (url === null) addInvalidEntry(listing, address);
    else addEntry(listing, { url }, address);
  }
  return listing;
}
