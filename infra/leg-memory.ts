/** In MB. A leg holds the frontier, at about 1 KB a URL, and knows more URLs than it crawls. */
export function legMemoryFor(maxPages: number): number {
  return Math.max(1024, 512 * Math.ceil(1 + (3 * maxPages) / 1_000_000));
}
