import type { Image, MarkupFacts } from '../../facts/markup.js';
import type { RenderFacts } from '../../facts/render.js';
import { KeptContent } from './kept-content.js';
import { sharingIn } from './sharing.js';
import type { UrlTable } from './url-table.js';

/** What a template repeats on every page. */
const REPEATED = [
  'viewport',
  'icons',
  'policyDirectives',
  'otherRobots',
  'media',
  'insecure',
  'forms',
  'malformedLinks',
  'fileReferences',
  'scriptedLinks',
] as const;

/** The pages of an app have one source and the same scripts. */
export function compactRender(facts: RenderFacts, urls: UrlTable): RenderFacts {
  if (facts.outcome !== 'rendered') return facts;
  const sharing = sharingIn(urls);
  const { source, errors, failures, blocked, routes, requests } = facts;
  return {
    ...facts,
    source: sharing.recent('source', source),
    errors: sharing.recent('errors', errors),
    failures: sharing.recent('failures', failures),
    blocked: sharing.recent('blocked', blocked),
    routes: sharing.recent('routes', routes),
    requests: requests?.map((request) => sharing.under(JSON.stringify(request), request)),
  };
}

function compactImage(image: Image, urls: UrlTable): Image {
  image.url = urls.asHeld(image.url);
  return sharingIn(urls).under(image.url, image);
}

/** The same facts, with one copy of those that the pages of a run have in common. */
export function compactMarkup(facts: MarkupFacts, urls: UrlTable): MarkupFacts {
  const markup = { ...facts };
  const sharing = sharingIn(urls);
  const repeated: { [Name in (typeof REPEATED)[number]]?: unknown } = markup;
  for (const name of REPEATED) {
    if (repeated[name] !== undefined) repeated[name] = sharing.recent(name, repeated[name]);
  }
  const { content, images, socialImage } = markup;
  markup.content = new KeptContent(content, sharing);
  if (images) markup.images = images.map((image) => compactImage(image, urls));
  if (socialImage) {
    socialImage.href = urls.asHeld(socialImage.href);
    if (socialImage.url === socialImage.href) socialImage.url = socialImage.href;
    markup.socialImage = sharing.under(socialImage.href, socialImage);
  }
  return markup;
}
