import { decodeHTMLAttribute } from 'entities/decode';
import type { Form, ScriptedLink } from '../../facts/markup.js';
import { IN_SEARCH } from './context.js';
import type { OpenElement } from './open-elements.js';
import { isUnfilledTemplate } from './resources.js';
import { ATTRIBUTE, type Tag } from './tag.js';
import { tidy } from './text.js';

export type WrittenForm = Omit<Form, 'action'> & { href: string };

export const MAX_FORMS = 200;
const MAX_TEXT_FIELDS = 10;
const MAX_NAME_LENGTH = 100;
const MAX_SCRIPTED_LINKS = 100;
const MAX_BUTTON_LENGTH = 4000;

const NO_REAL_HREF = /^\s*(?:#!?\s*$|javascript:|$)/i;
const NAVIGATION =
  /\b(?:location(?:\.href)?\s*=|(?:location\.(?:assign|replace)|window\.open|router\.push)\s*\()\s*(['"])([^'"]+)\1(?!\s*\+)/;
const QUOTED_URL = /\(\s*(['"])((?:https?:\/)?\/[^'"\s]+)\1\s*\)/;
const GOES_SOMEWHERE = /\b(?:go|goto|navigate|redirect|visit)(?:to)?(?:url|page)?\s*\(/i;
const URL_LIKE = /^(?:https?:\/\/|\.{0,2}\/|\?)\S*$|^[\w./-]+\.(?:html?|php|aspx?)(?:\?\S*)?$/i;
const DATA_ATTRIBUTE = /\sdata-([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/gi;
const PAGE_NUMBER = /[?&]paged?=(\d+)|\/page\/(\d+)/;
const ONWARD = /next|more/i;
/** A character reference may spell any of the words. */
const MAY_LEAD_ON = /page|more|&/i;
const BACKWARD = /prev/i;

function urlInScript(script: string): string | undefined {
  const called = GOES_SOMEWHERE.test(script) ? QUOTED_URL.exec(script)?.[2] : undefined;
  return NAVIGATION.exec(script)?.[2] ?? called;
}

/** Forms, buttons, and links that only a script can follow. URLs are as they were written. */
export class Controls {
  readonly forms: WrittenForm[] = [];
  readonly scriptedLinks: { href: string; attribute: ScriptedLink['attribute'] }[] = [];
  hasPasswordField = false;
  nextByButton: string | null = null;

  #form: WrittenForm | null = null;

  openForm(element: OpenElement, tag: Tag): void {
    const method = tag.get(ATTRIBUTE.method)?.toLowerCase();
    this.#form = null;
    if (method === 'dialog' || this.forms.length >= MAX_FORMS) return;
    const href = tag.get(ATTRIBUTE.action)?.trim() ?? '';
    this.#form = { href, method: method === 'post' ? 'post' : 'get' };
    if (element.context & IN_SEARCH) this.#form.isSearch = true;
    this.forms.push(this.#form);
    // A form between a table's rows is closed at once, and still owns the fields that follow.
    if (
      element.parent?.tableContext !== element.parent ||
      /^t[dh]$/.test(element.parent?.type.name ?? '')
    ) {
      element.whenClosed(() => (this.#form = null));
    }
  }

  readField(tag: Tag): void {
    if (tag.type.name !== 'input') return;
    const type = tag.get(ATTRIBUTE.type)?.toLowerCase() || 'text';
    if (type === 'password') this.hasPasswordField = true;
    this.#readOwnAction(tag);
    const form = this.#form;
    if (form === null || (type !== 'text' && type !== 'search')) return;
    if (type === 'search') form.isSearch = true;
    const name = tag.get(ATTRIBUTE.name);
    if (name && (form.textFields?.length ?? 0) < MAX_TEXT_FIELDS) {
      (form.textFields ??= []).push(tidy(name, MAX_NAME_LENGTH));
    }
  }

  readButton(tag: Tag): void {
    this.#readOwnAction(tag);
    if (this.nextByButton !== null || !tag.sourceMentions(MAY_LEAD_ON)) return;
    const source = tag.source();
    if (source.length > MAX_BUTTON_LENGTH || BACKWARD.test(source)) return;
    for (const [, name = '', ...values] of source.matchAll(DATA_ATTRIBUTE)) {
      const href = decodeHTMLAttribute(values.join('')).trim();
      if (!URL_LIKE.test(href) || isUnfilledTemplate(href)) continue;
      const [, inQuery, inPath] = PAGE_NUMBER.exec(href) ?? [];
      const isLaterPage = Number(inQuery ?? inPath) > 1;
      if (isLaterPage || (ONWARD.test(name) && /page|more/i.test(name))) this.nextByButton ??= href;
    }
  }

  readAnchor(tag: Tag): void {
    const isScripted =
      tag.has(ATTRIBUTE.onclick) ||
      tag.has(ATTRIBUTE.routerlink) ||
      tag.has(ATTRIBUTE['data-href']) ||
      tag.has(ATTRIBUTE['data-url']);
    if (!isScripted || this.scriptedLinks.length === MAX_SCRIPTED_LINKS) return;
    if (!NO_REAL_HREF.test(tag.get(ATTRIBUTE.href) ?? '')) return;
    for (const attribute of ['routerlink', 'data-href', 'data-url', 'onclick'] as const) {
      const value = tag.get(ATTRIBUTE[attribute])?.trim() ?? '';
      const href = attribute === 'onclick' ? urlInScript(value) : value;
      if (!href || href.startsWith('#') || isUnfilledTemplate(href)) continue;
      if (attribute !== 'onclick' && !URL_LIKE.test(href)) continue;
      this.scriptedLinks.push({ href, attribute });
      return;
    }
  }

  #readOwnAction(tag: Tag): void {
    const href = tag.get(ATTRIBUTE.formaction)?.trim();
    if (href && this.#form !== null && this.forms.length < MAX_FORMS) {
      this.forms.push({ href, method: this.#form.method });
    }
  }
}
