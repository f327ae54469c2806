import { z } from 'zod';
import { HEALTHS } from '../../results/page-health.js';
import { Hop } from './rows.js';

const MOST_VALUES = 20;
const [text, count] = [z.string(), z.int()];

function anyOf<Item extends z.ZodType>(item: Item) {
  const error = `takes at most ${MOST_VALUES} values`;
  return z.array(item).max(MOST_VALUES, { error }).optional();
}

export const SeverityCounts = z.object({ error: count, warning: count, notice: count });

export const SectionUrl = text
  .max(8192)
  .regex(/^https?:\/\/[^/?#]+(?:\/[^?#]*)?$/, { error: 'must be a URL without a query' });

export const PAGE_FILTERS = {
  text: text.max(2000).optional().describe('In the URL or the title.'),
  host: anyOf(text).describe('On this host, such as `blog.example.com`.'),
  section: SectionUrl.optional().describe('This URL, with any query, and all below its path.'),
  health: anyOf(z.enum(HEALTHS)).describe('The gravest finding at the URL, if any.'),
  code: anyOf(text).describe('With a finding of this check.'),
  withFindings: z.boolean().optional().describe("Adds `findings`, each page's counts."),
};

const valueCounts = z.array(z.object({ value: z.number().nullable(), count }));
const signals = z.object({ total: count, withProblems: count });

export const Breakdown = z
  .object({
    origin: text.describe('Of the first page that answered. Empty without any.'),
    hosts: z.array(z.object({ host: text, pages: count })).describe('The 200 largest.'),
    pageCounts: z.object({ status: valueCounts, depth: valueCounts, responseMs: valueCounts }),
    pagesRanked: count.describe('How many pages share the PageRank.'),
    sitemap: z.object({
      pages: count.describe('Those that sitemaps.zip is made from.'),
      unlisted: count.describe("Those of them that the site's own sitemaps lack."),
      listedNotIndexable: count,
    }),
    findingsByCode: z.record(text, SeverityCounts),
    redirects: count,
    canonicals: signals,
    hreflang: signals,
    unread: z.array(z.object({ error: text, count })),
    skipped: z.array(z.object({ reason: text, kind: text, count })),
  })
  .meta({ id: 'Breakdown' });

const health = SeverityCounts.extend({ clean: count, unaudited: count }).describe(
  'Pages, by the gravest finding at each.',
);

export const Section: z.ZodType = z
  .object({
    url: text.describe('Empty for the whole of an audit on several origins.'),
    name: text.describe("An origin or a path segment. Empty for a section's own page."),
    pages: count,
    health,
    onlyPage: text.nullable().describe('The URL of its page, if it has only one.'),
    get parts() {
      return z.array(Section).describe('The 100 largest, and the 6 largest of each of those.');
    },
    rest: z.object({ parts: count, pages: count, health }).nullable(),
  })
  .meta({ id: 'Section' });

export const Redirect = z
  .object({
    url: text,
    inlinks: count.nullable(),
    inSitemap: z.boolean(),
    hops: z.array(Hop).describe('The URL itself first.'),
    loops: z.boolean(),
  })
  .meta({ id: 'Redirect' });
