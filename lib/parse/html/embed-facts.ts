import type { Image, InsecureReference, Media } from '../../facts/markup.js';
import type { Collector } from './collector.js';
import { isMainContent } from './context.js';
import type { Resolver } from './resolver.js';

export const MAX_IMAGES = 1000;
const MAX_CANDIDATES = 20;
export const MAX_MEDIA = 200;
const MAX_INSECURE = 50;

export function imagesOf({ embeds, pageText }: Collector, resolver: Resolver): Image[] {
  const images = new Map<string, Image>();
  for (const written of embeds.images) {
    const url = resolver.resolveHttp(written.href);
    if (url === null) continue;
    let image = images.get(url);
    if (image === undefined) {
      if (images.size === MAX_IMAGES) continue;
      images.set(url, (image = written.isLazy ? { url, isLazy: true } : { url }));
    }
    if (!written.isLazy) delete image.isLazy;
    const candidates = written.candidates
      .slice(0, MAX_CANDIDATES)
      .flatMap((href) => resolver.resolveHttp(href) ?? []);
    if (candidates.length > 0) image.candidates ??= candidates;
    if (written.lacksAlt) image.lacksAlt = true;
    if (!isMainContent(written.context, pageText.hasMain)) continue;
    image.inMain = true;
    if (written.lacksSize) image.lacksSize = true;
  }
  return [...images.values()];
}

function distinctFiles<Kind>(
  written: readonly { href: string; kind: Kind }[],
  resolver: Resolver,
  prefix: string,
  limit: number,
): { url: string; kind: Kind }[] {
  const kinds = new Map<string, Kind>();
  for (const { href, kind } of written) {
    const url = resolver.resolveHttp(href);
    if (url?.startsWith(prefix) && !kinds.has(url) && kinds.set(url, kind).size === limit) break;
  }
  return [...kinds].map(([url, kind]) => ({ url, kind }));
}

export function mediaOf({ embeds }: Collector, resolver: Resolver): Media[] {
  return distinctFiles(embeds.media, resolver, 'http', MAX_MEDIA);
}

/** What browsers refuse comes before what they upgrade, so that it decides a URL's kind. */
export function insecureOf(
  { embeds, resources }: Collector,
  resolver: Resolver,
): InsecureReference[] {
  const written: { href: string; kind: InsecureReference['kind'] }[] = [];
  for (const { href, kind } of resources.all) if (kind !== 'image') written.push({ href, kind });
  for (const image of embeds.images.filter(({ isResponsive }) => isResponsive)) {
    for (const href of [image.href, ...image.candidates]) written.push({ href, kind: 'srcset' });
  }
  for (const file of embeds.media) written.push(file);
  for (const { href } of embeds.images) written.push({ href, kind: 'img' });
  return distinctFiles(written, resolver, 'http:', MAX_INSECURE);
}
