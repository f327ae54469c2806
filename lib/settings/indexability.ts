import { z } from 'zod';
import { SITEMAP_MAX_BYTES } from '../facts/sitemap.js';
import { readTypedUrl } from './url-as-typed.js';

function between(least: number, most: number, byDefault: number, description: string) {
  const error = `must be a whole number from ${least} to ${most}`;
  const number = z.int({ error }).min(least, { error }).max(most, { error });
  return number.default(byDefault).describe(description);
}

function rootOf(typed: string): { url: string } | { problem: string } {
  // Said first, as the other problems quote the URL.
  if (/@|%40/.test(typed))
    return { problem: 'must not hold a user name, a password or an at sign' };
  const read = readTypedUrl(typed);
  if ('problem' in read) return read;
  const root = `${new URL(read.url).origin}/`;
  return read.url === root ? read : { problem: `must be a site's root, such as ${root}` };
}

const SiteRoot = z.string({ error: "must be a site's root URL" }).transform((typed, context) => {
  const read = rootOf(typed);
  if ('url' in read) return read.url;
  context.addIssue({ code: 'custom', message: read.problem });
  return z.NEVER;
});

export const IndexabilitySettings = z.strictObject({
  startUrl: SiteRoot.describe("The site's root. Without a scheme, https."),
  maxPages: between(1, 50_000, 25, 'The most page requests, redirect hops and retries included.'),
  maxSitemapUrls: between(1, 250_000, 1000, 'The most URLs to take from the sitemaps.'),
  maxSitemapFiles: between(1, 500, 5, 'The most sitemap files to read, indexes included.'),
  requestDelayMs: between(500, 60_000, 1000, 'The pause between an answer and the next request.'),
  snapshotStoreName: z
    .string()
    .regex(/^[\w.-]{1,64}$/, { error: 'must be 1 to 64 letters, digits, dots, dashes or _' })
    .default('default')
    .describe('Names a set of baselines, which holds one a domain.'),
  maxPageBytes: between(1024, 32 * 2 ** 20, 256 * 1024, 'How much of a page is read.'),
  maxSitemapBytes: between(1024, SITEMAP_MAX_BYTES, 2 * 2 ** 20, 'How much of a sitemap is read.'),
});
export type IndexabilitySettings = z.output<typeof IndexabilitySettings>;
export type IndexabilityInput = z.input<typeof IndexabilitySettings>;
