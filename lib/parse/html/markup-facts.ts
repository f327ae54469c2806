import type { CharsetFault, Form, MarkupFacts } from '../../facts/markup.js';
import { policyDirectivesOf } from '../headers/security-policy.js';
import type { Collector } from './collector.js';
import { imagesOf, insecureOf, mediaOf } from './embed-facts.js';
import { mainContentOf } from './main-content.js';
import { fileReferencesOf, malformedLinksOf, pageFragmentsOf } from './odd-links.js';
import type { Resolver } from './resolver.js';
import { isUnfilledTemplate, namesFile } from './resources.js';
import { MAX_EXCERPT_LENGTH, tidy } from './text.js';

type Gathered = {
  [Name in Exclude<keyof MarkupFacts, 'cuts'>]: MarkupFacts[Name] | false | null | undefined;
};

function withoutEmpty(gathered: Gathered): MarkupFacts {
  const kept: Record<string, unknown> = {};
  for (const name in gathered) {
    const value = gathered[name as keyof Gathered];
    if (Array.isArray(value) ? value.length > 0 : value) kept[name] = value;
  }
  return kept as unknown as MarkupFacts;
}

function formsOf({ controls }: Collector, resolver: Resolver): Form[] {
  const forms = new Map<string, Form>();
  for (const { href, ...rest } of controls.forms) {
    const action = href === '' || isUnfilledTemplate(href) ? null : resolver.resolveHttp(href);
    if (action === null && href !== '') continue;
    const form = { action, ...rest };
    forms.set(JSON.stringify(form), form);
  }
  return [...forms.values()];
}

function socialImageOf(href: string | null, resolver: Resolver): MarkupFacts['socialImage'] {
  if (href === null) return undefined;
  const url = /^https?:\/\//i.test(href) ? resolver.resolveHttp(href) : null;
  return { href: tidy(href, MAX_EXCERPT_LENGTH), url };
}

/** To be called once the page's links are resolved. */
export function markupFactsOf(
  page: Collector,
  url: string,
  resolver: Resolver,
  charsetFault: CharsetFault | undefined,
): MarkupFacts {
  const { metadata, controls, outline } = page;
  return withoutEmpty({
    content: mainContentOf(page, url),
    isBlank: page.isBlank,
    otherTitles: [...page.titles.others],
    rivalDescriptions: metadata.rivalDescriptions(),
    hiddenH1: page.hiddenH1,
    pushedOutOfHead: outline.headClosedBy !== null && [...outline.pushedOut],
    hasXmlLang: metadata.hasXmlLang,
    charsetFault,
    viewport: metadata.viewport,
    hasMobileAlternate: metadata.hasMobileAlternate,
    icons: [
      ...new Set(
        metadata.icons.filter(namesFile).flatMap((href) => resolver.resolveHttp(href) ?? []),
      ),
    ],
    hasInlineIcon: metadata.icons.some((href) => /^\s*data:/i.test(href)),
    policyDirectives: policyDirectivesOf(metadata.policies),
    hasSocialTitle: metadata.hasSocialTitle,
    socialImage: socialImageOf(metadata.socialImage, resolver),
    otherRobots: metadata.otherRobots,
    images: imagesOf(page, resolver),
    media: mediaOf(page, resolver),
    insecure: url.startsWith('https:') && insecureOf(page, resolver),
    forms: formsOf(page, resolver),
    hasPasswordField: controls.hasPasswordField,
    malformedLinks: malformedLinksOf(page, resolver),
    fileReferences: fileReferencesOf(page),
    scriptedLinks: controls.scriptedLinks.flatMap(({ href, attribute }) => {
      const target = resolver.resolveHttp(href);
      return target === null ? [] : { url: target, attribute };
    }),
    nextByLinkElement: resolver.resolveHttp(metadata.nextByLinkElement),
    nextByButton: resolver.resolveHttp(controls.nextByButton),
    pageFragments: pageFragmentsOf(page, url),
    placeholders: page.pageText.placeholders.found(),
  });
}
