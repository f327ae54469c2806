// What an element hands down to everything within it.

import { CODE } from './element-types.js';
import { ATTRIBUTE, type Tag } from './tag.js';

export const IN_MAIN = 1 << 0;
/** A header, footer or aside. */
export const IN_MARGIN = 1 << 1;
export const IN_NAVIGATION = 1 << 2;
/** A consent banner is one too. */
export const IN_DIALOG = 1 << 3;
export const IN_CODE = 1 << 4;
export const IN_SEARCH = 1 << 5;
export const IN_LINK = 1 << 6;
export const HIDDEN = 1 << 7;
export const ARIA_HIDDEN = 1 << 8;

const BY_ROLE = new Map([
  ['main', IN_MAIN],
  ['banner', IN_MARGIN],
  ['contentinfo', IN_MARGIN],
  ['complementary', IN_MARGIN],
  ['navigation', IN_NAVIGATION],
  ['dialog', IN_DIALOG],
  ['alertdialog', IN_DIALOG],
  ['search', IN_SEARCH],
]);
const HIDING_STYLE = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const CONSENT_BANNER =
  /(?:^|\s)(?:(?:cookies?|consent|gdpr)[-_]{0,2}(?:banner|bar|consent|law-info-bar|modal|notice|popup)|onetrust-consent-sdk|cybotcookiebotdialog)(?:\s|$)/i;
const CONSENT_WORD = /cookie|consent|gdpr/i;

function namesConsentBanner(tag: Tag, attribute: number): boolean {
  return tag.mentions(attribute, CONSENT_WORD) && CONSENT_BANNER.test(tag.get(attribute) ?? '');
}

/** A wrapper around the whole page may say that a banner is showing, so main outranks it. */
export function isConsentBanner(outer: number, tag: Tag): boolean {
  if (tag.type.name !== 'div' || outer & IN_MAIN) return false;
  return namesConsentBanner(tag, ATTRIBUTE.id) || namesConsentBanner(tag, ATTRIBUTE.class);
}

function ownContext(tag: Tag): number {
  switch (tag.type.name) {
    case 'main':
      return IN_MAIN;
    case 'header':
    case 'footer':
    case 'aside':
      return IN_MARGIN;
    case 'nav':
      return IN_NAVIGATION;
    case 'dialog':
      return IN_DIALOG;
    case 'search':
      return IN_SEARCH;
    case 'a':
      return tag.has(ATTRIBUTE.href) ? IN_LINK : 0;
    default:
      return tag.type.traits & CODE ? IN_CODE : 0;
  }
}

/** The context of an HTML element's content, given the one around it. */
export function contextWithin(outer: number, tag: Tag, role: string | null): number {
  let own = (role === null ? undefined : BY_ROLE.get(role)) ?? ownContext(tag);
  if (isConsentBanner(outer, tag)) own |= IN_DIALOG;
  if (tag.isTelling) {
    const style = tag.peek(ATTRIBUTE.style);
    if (tag.has(ATTRIBUTE.hidden) || (style !== null && HIDING_STYLE.test(style))) own |= HIDDEN;
    if (tag.peek(ATTRIBUTE['aria-hidden'])?.toLowerCase() === 'true') own |= ARIA_HIDDEN;
  }
  return own & IN_MAIN ? (outer & ~(IN_NAVIGATION | IN_DIALOG)) | own : outer | own;
}

export function isMainContent(context: number, pageHasMain: boolean): boolean {
  if (context & (IN_NAVIGATION | IN_DIALOG)) return false;
  return pageHasMain ? (context & IN_MAIN) !== 0 : (context & IN_MARGIN) === 0;
}
