import type { SitemapFacts, SitemapFault } from '../../facts/sitemap.js';
import { decode, type Decoded } from './decode.js';
import { faultAt, firstXmlFault } from './faults.js';
import { emptyListing, isFull } from './listing.js';
import { recognise } from './recognise.js';
import { readTextEntries } from './text-entries.js';
import { unpack } from './unpack.js';
import { readXmlEntries } from './xml-entries.js';

export interface SitemapInput {
  url: string;
  /** With its Content-Encoding removed. It may still be a gzip file. */
  body: Buffer;
  /** The download stopped at `maxBytes`. */
  cutShort: boolean;
  maxBytes: number;
}

type Contents = Omit<SitemapFacts, 'bytes' | 'cutShort'>;

/** Reads a sitemap, sitemap index, feed or list of URLs. What is wrong with it is a fact too. */
export function readSitemap(input: SitemapInput): SitemapFacts {
  const { bytes, cutShort, damage } = unpack(input.body, input.cutShort, input.maxBytes);
  const contents = readContents(decode(bytes), input.url, !cutShort && damage === null);
  const facts = { ...contents, bytes: bytes.length, cutShort: cutShort || isFull(contents) };
  if (damage === null || facts.format === 'html') return facts;
  return {
    ...facts,
    format: facts.format === 'text' && facts.entryCount === 0 ? 'unknown' : facts.format,
    fault: { kind: 'corrupt-gzip', message: damage, line: null, column: null },
  };
}

function readContents(decoded: Decoded, url: string, complete: boolean): Contents {
  const { text } = decoded;
  const content = recognise(text);
  switch (content.kind) {
    case 'sitemap': {
      const { dialect, root } = content;
      const fault = firstXmlFault(decoded, complete);
      const listing = readXmlEntries({ xml: text, url, dialect, root, wellFormed: fault === null });
      return { format: dialect.format, ...listing, fault };
    }
    case 'text': {
      const listing = readTextEntries(text, complete);
      if (listing.entries.length > 0 || listing.entryCount === 0) {
        return { format: 'text', ...listing, fault: null, isNews: false };
      }
      const message = 'the file is neither XML nor a list of absolute URLs';
      return unread({ kind: 'wrong-root', message, line: null, column: null });
    }
    case 'html':
      return { ...unread(null), format: 'html' };
    case 'dtd': {
      const message = 'the file has a document type declaration, so it was not read';
      return unread(faultAt('dtd', text, { offset: content.offset, message }));
    }
    case 'other-xml': {
      const { name, offset } = content.root;
      const message = `the root element is <${name}>, not urlset, sitemapindex, rss or feed`;
      return unread(faultAt('wrong-root', text, { offset, message }));
    }
    case 'rootless-xml':
      return unread(firstXmlFault(decoded, complete));
  }
}

function unread(fault: SitemapFault | null): Contents {
  return { format: 'unknown', ...emptyListing(), fault, isNews: false };
}
