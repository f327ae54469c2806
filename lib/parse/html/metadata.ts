import type { RobotsDirective } from '../../facts/document.js';
import type { MarkupFacts } from '../../facts/markup.js';
import { CANONICAL_QUALIFIERS, type WrittenCanonical } from '../canonical.js';
import { parseRefresh, type WrittenRefresh } from '../headers/refresh.js';
import { metaRobotsRules } from '../headers/robots-rules.js';
import type { WrittenHreflang } from '../hreflang.js';
import { annotatedLanguage, relTokens } from '../link-relations.js';
import { encodingOfMeta } from './encoding.js';
import type { Outline } from './outline.js';
import { isUnfilledTemplate } from './resources.js';
import { ATTRIBUTE, type Tag } from './tag.js';
import { MAX_EXCERPT_LENGTH, MAX_TEXT_LENGTH, tidy } from './text.js';

const MAX_LANG_LENGTH = 100;
const MAX_LISTED = 20;
/** Of each kind. Checks compare a page's canonicals and alternates with one another. */
const MAX_DECLARATIONS = 2000;
const OTHER_AGENT =
  /^(?:googlebot-(?:news|image|video)|adsbot-google|applebot|baiduspider|bingbot|duckduckbot|msnbot|slurp|yandex)$/;
const ICON_REL = /^(?:icon|apple-touch-icon(?:-precomposed)?)$/;
const SMALL_SCREEN = /max-(?:device-)?width|handheld/i;

/** A carousel's buttons say rel="next" too, with an href that leads nowhere. */
function leadsSomewhere(href: string): boolean {
  return !/^\s*(?:#|javascript:|$)/i.test(href) && !isUnfilledTemplate(href);
}

/** What a page's base, link and meta elements say, with URLs as they were written. */
export class Metadata {
  base: string | null = null;
  encoding: string | null = null;
  lang: string | null = null;
  refresh: WrittenRefresh | null = null;
  next: string | null = null;
  prev: string | null = null;
  readonly descriptions: string[] = [];
  readonly directives: RobotsDirective[] = [];
  readonly canonicals: (WrittenCanonical & { offset: number })[] = [];
  readonly alternates: { hreflang: string; href: string }[] = [];
  /** Those that are ignored too. */
  readonly hreflangs: WrittenHreflang[] = [];
  readonly otherRobots: NonNullable<MarkupFacts['otherRobots']> = [];
  readonly icons: string[] = [];
  readonly policies: string[] = [];
  isCut = false;
  hasXmlLang = false;
  viewport = '';
  hasMobileAlternate = false;
  hasSocialTitle = false;
  socialImage: string | null = null;
  nextByLinkElement: string | null = null;

  readonly #outline: Outline;
  readonly #descriptionsByLang = new Map<string, Set<string>>();

  constructor(outline: Outline) {
    this.#outline = outline;
  }

  rivalDescriptions(): string[] {
    const [rivals = []] = [...this.#descriptionsByLang.values()].filter(({ size }) => size > 1);
    return [...rivals].slice(0, MAX_LISTED).map((text) => tidy(text, MAX_EXCERPT_LENGTH));
  }

  readRoot(tag: Tag, isXml: boolean): void {
    const lang = (isXml ? tag.get(ATTRIBUTE['xml:lang']) : null) ?? tag.get(ATTRIBUTE.lang);
    if (lang !== null) this.lang ??= tidy(lang, MAX_LANG_LENGTH);
    this.hasXmlLang ||= tag.lengthOf(ATTRIBUTE['xml:lang']) > 0;
  }

  readMeta(tag: Tag): void {
    this.encoding ??= encodingOfMeta(tag);
    if (!tag.has(ATTRIBUTE.content)) return;
    const content = () => tag.get(ATTRIBUTE.content) ?? '';
    const header = tag.get(ATTRIBUTE['http-equiv'])?.toLowerCase();
    if (header === 'refresh') this.refresh ??= parseRefresh(content());
    // A browser obeys a policy only in the head.
    if (header === 'content-security-policy' && this.#outline.isBeforeBody())
      this.policies.push(content());

    const name = tag.get(ATTRIBUTE.name)?.trim().toLowerCase() ?? '';
    if (name === 'description') {
      this.#addDescription(tidy(content(), MAX_TEXT_LENGTH), tag.get(ATTRIBUTE.lang) ?? '');
    } else if (name === 'robots' || name === 'googlebot') {
      const rules = metaRobotsRules(content());
      if (rules.length > 0) this.#keep(this.directives, { source: `meta ${name}`, rules });
    } else if (name === 'viewport') {
      const joined = this.viewport === '' ? content() : `${this.viewport},${content()}`;
      this.viewport = tidy(joined, MAX_EXCERPT_LENGTH);
    } else if (OTHER_AGENT.test(name) && this.otherRobots.length < MAX_LISTED) {
      const rules = metaRobotsRules(tidy(content(), MAX_EXCERPT_LENGTH));
      if (rules.length > 0) this.otherRobots.push({ agent: name, rules });
    }

    const properties = [name, ...relTokens(tag.get(ATTRIBUTE.property))];
    if (properties.includes('og:title')) this.hasSocialTitle ||= content().trim() !== '';
    if (properties.includes('og:image') || properties.includes('og:image:url')) {
      this.socialImage ??= content().trim() || null;
    }
  }

  readLink(tag: Tag): void {
    const place = this.#outline.isBeforeBody() ? 'head' : 'body';
    const rel = relTokens(tag.get(ATTRIBUTE.rel));
    const href = tag.get(ATTRIBUTE.href);
    if (rel.includes('canonical')) {
      const isQualified = CANONICAL_QUALIFIERS.some((name) => tag.has(ATTRIBUTE[name]));
      this.#keep(this.canonicals, { place, href, isQualified, offset: tag.offset });
      this.#outline.noteHeadElement('canonical');
    }
    if (rel.includes('alternate')) this.#readAlternate(tag, href, place === 'body');
    if (href === null) return;
    if (rel.some((token) => ICON_REL.test(token)) && this.icons.length < MAX_LISTED) {
      this.icons.push(href);
    }
    if (rel.includes('next') && leadsSomewhere(href)) this.nextByLinkElement ??= href;
    this.readSeries(rel, href);
  }

  readSeries(rel: readonly string[], href: string): void {
    if (!leadsSomewhere(href)) return;
    if (rel.includes('next')) this.next ??= href;
    if (rel.includes('prev') || rel.includes('previous')) this.prev ??= href;
  }

  #keep<Item>(items: Item[], item: NoInfer<Item>): boolean {
    const hasRoom = items.length < MAX_DECLARATIONS;
    if (hasRoom) items.push(item);
    else this.isCut = true;
    return hasRoom;
  }

  #readAlternate(tag: Tag, href: string | null, isInBody: boolean): void {
    const media = tag.get(ATTRIBUTE.media);
    if (href && media !== null && SMALL_SCREEN.test(media)) this.hasMobileAlternate = true;
    const hreflang = annotatedLanguage((name) =>
      name === 'media' ? null : tag.get(ATTRIBUTE[name]),
    );
    if (hreflang === null) return;
    this.#outline.noteHeadElement('hreflang');
    this.#keep(this.hreflangs, { hreflang, href: href ?? '', isInBody, hasMedia: media !== null });
    if (href !== null && !isInBody && media === null)
      this.#keep(this.alternates, { hreflang, href });
  }

  #addDescription(description: string, lang: string): void {
    if (description === '') return;
    if (!this.#keep(this.descriptions, description)) return;
    this.#outline.noteHeadElement('description');
    const key = lang.trim().toLowerCase();
    this.#descriptionsByLang.set(
      key,
      (this.#descriptionsByLang.get(key) ?? new Set<string>()).add(description),
    );
  }
}
