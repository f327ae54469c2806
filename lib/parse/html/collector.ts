import type { ContentPart } from '../../facts/markup.js';
import { relTokens } from '../link-relations.js';
import { ShellSigns } from './app-shell.js';
import {
  ARIA_HIDDEN,
  contextWithin,
  HIDDEN,
  IN_CODE,
  IN_DIALOG,
  IN_MAIN,
  isConsentBanner,
} from './context.js';
import { Controls } from './controls.js';
import { CODE, LAYOUT, ORDINARY, PARTS_WORDS, RAW_TEXT, SHELTERS_LINKS } from './element-types.js';
import { Embeds } from './embeds.js';
import { WrittenLinks } from './links.js';
import { Metadata } from './metadata.js';
import type { OpenElement } from './open-elements.js';
import { Outline } from './outline.js';
import { PageText } from './page-text.js';
import { regionWithin } from './regions.js';
import { isJavaScript, WrittenResources } from './resources.js';
import { StructuredMarkup } from './structured-markup.js';
import { ATTRIBUTE, type Tag } from './tag.js';
import { isBlank, MAX_EXCERPT_LENGTH, MAX_TEXT_LENGTH, TextTape, type TextForm } from './text.js';
import { Titles } from './titles.js';
import type { TreeListener } from './tree.js';

// Nested headings repeat each other's text, so without a limit a small page could yield gigabytes.
export const MAX_H1 = 1000;
export const MAX_H2 = 1000;
const ARIA_SAMPLE_LENGTH = 20;
const SHADOW_MODE = /^(?:open|closed)$/i;

/** Hears a page's elements and text once, and notes what they say. It resolves no URL. */
export class Collector implements TreeListener {
  readonly outline: Outline;
  readonly metadata: Metadata;
  readonly pageText: PageText;
  readonly structured: StructuredMarkup;
  readonly embeds = new Embeds();
  readonly controls = new Controls();
  readonly resources = new WrittenResources();
  readonly links: WrittenLinks;
  readonly shell: ShellSigns;
  readonly ids = new Set<string>();
  readonly h1: string[] = [];
  readonly h2: string[] = [];
  readonly hiddenH1: number[] = [];
  readonly titles = new Titles();
  /** It has shown no text, and nothing that could show any. */
  isBlank = true;
  hasAriaH1 = false;

  readonly #bytes: Buffer;
  readonly #isXml: boolean;
  readonly #tape: TextTape;

  constructor(bytes: Buffer, source: string, isXml: boolean) {
    this.#tape = new TextTape(source);
    this.#bytes = bytes;
    this.#isXml = isXml;
    this.outline = new Outline(isXml);
    this.metadata = new Metadata(this.outline);
    this.pageText = new PageText(bytes);
    this.structured = new StructuredMarkup(bytes, this.#tape);
    this.links = new WrittenLinks(this.#tape, this.metadata);
    this.shell = new ShellSigns(bytes, source);
  }

  open(element: OpenElement, tag: Tag): void {
    const { traits } = element;
    if (traits & CODE) element.context |= IN_CODE;
    if (traits & ORDINARY && !tag.isTelling) return;
    if (traits & SHELTERS_LINKS) this.links.enterShelter();
    if (element.presence === 'inert') return;
    if (traits & PARTS_WORDS) this.#partWords();
    if (traits & LAYOUT && !tag.isTelling) {
      if (this.shell.isUndecided()) this.shell.open(element, tag);
      if (isConsentBanner(element.context, tag)) element.context |= IN_DIALOG;
    } else this.#openMeaningful(element, tag);
  }

  close(element: OpenElement): void {
    if (element.traits & SHELTERS_LINKS) this.links.leaveShelter();
    element.onClose?.();
    if (element.traits & PARTS_WORDS && element.presence !== 'inert') this.#partWords();
  }

  text(parent: OpenElement, start: number, end: number, form: TextForm): void {
    if (parent.presence === 'inert') return;
    if (this.shell.isUndecided()) this.shell.text(parent, start, end, form);
    if (parent === this.titles.element) {
      this.titles.read(this.#bytes.toString(undefined, start, end), this.#isXml);
    } else if (parent.hidesText) {
      this.structured.readScript(parent, start, end);
    } else {
      if (this.isBlank) this.isBlank = isBlank(this.#bytes, start, end);
      if (this.#tape.isRecording()) this.#tape.add(this.#bytes, start, end, form);
      // An icon's title and description are not shown.
      const { name } = parent.type;
      if (name !== 'title' && name !== 'desc') this.pageText.add(parent.context, start, end, form);
    }
  }

  rootTag(tag: Tag): void {
    if (tag.type.name === 'html') this.metadata.readRoot(tag, this.#isXml);
    this.#addId(tag.get(ATTRIBUTE.id));
    this.structured.readRoot(tag);
  }

  linkEndTag(): void {
    this.links.endAnchor();
  }

  #openMeaningful(element: OpenElement, tag: Tag): void {
    if (element.traits & RAW_TEXT)
      element.hidesText ||= element.type.name !== 'xmp' && element.type.name !== 'plaintext';
    if (this.shell.isUndecided()) this.shell.open(element, tag);
    if (tag.isTelling) {
      if (element.presence === 'document') this.#addId(tag.peek(ATTRIBUTE.id));
      this.structured.readMicrodata(element, tag);
      this.links.readLabel(tag);
    }

    if (element.namespace !== 'html') return this.#openForeign(element, tag);
    const role = tag.has(ATTRIBUTE.role) ? (relTokens(tag.get(ATTRIBUTE.role))[0] ?? null) : null;
    element.region = regionWithin(element.region, element.type.name, role);
    this.#enterContext(element, tag, role);
    if (role === 'button') this.controls.readButton(tag);
    if (role === 'heading' && tag.get(ATTRIBUTE['aria-level'])?.trim() === '1') {
      const mark = this.#tape.start(ARIA_SAMPLE_LENGTH);
      element.whenClosed(() => {
        if (this.#tape.stop(mark, ARIA_SAMPLE_LENGTH) !== '') this.hasAriaH1 = true;
      });
    }
    if (!(element.traits & (LAYOUT | ORDINARY))) this.#openHtml(element, tag);
  }

  #partWords(): void {
    this.#tape.addSpace();
    this.pageText.endWord();
  }

  #enterContext(element: OpenElement, tag: Tag, role: string | null): void {
    const outer = element.context;
    element.context = contextWithin(outer, tag, role);
    if (element.context & ~outer & IN_MAIN) this.pageText.beginMain();
  }

  #show(element: OpenElement, part: ContentPart): void {
    this.isBlank = false;
    this.pageText.endWord();
    this.pageText.addPart(element.context, part);
  }

  #openHtml(element: OpenElement, tag: Tag): void {
    const isInDocument = element.presence === 'document';
    switch (element.type.name) {
      case 'a':
        if (isInDocument) this.#addId(tag.peek(ATTRIBUTE.name));
        this.controls.readAnchor(tag);
        return this.links.openAnchor(element, tag);
      case 'area':
        return this.links.addArea(element, tag);
      case 'frame':
      case 'iframe':
        this.#show(element, 'media');
        this.embeds.readMedia(element, tag);
        return this.links.addFrame(element, tag);
      case 'audio':
      case 'canvas':
      case 'embed':
      case 'object':
      case 'track':
      case 'video':
        this.#show(element, 'media');
        return this.embeds.readMedia(element, tag);
      case 'h1':
        return this.#openH1(element);
      case 'h2':
        return this.#openH2(element);
      case 'img':
        if (this.#tape.isRecording()) this.#addAltText(tag);
        this.#show(element, 'image');
        this.embeds.readImage(element, tag);
        return this.resources.read(tag);
      case 'source':
        this.embeds.readSource(element, tag);
        return this.resources.read(tag);
      case 'table':
        return this.pageText.addPart(element.context, 'table');
      case 'form':
        this.#show(element, 'form');
        return this.controls.openForm(element, tag);
      case 'input':
      case 'select':
      case 'textarea':
        this.#show(element, 'form');
        return this.controls.readField(tag);
      case 'button':
        this.pageText.endWord();
        return this.controls.readButton(tag);
      case 'option':
        return this.pageText.endWord();
      case 'script':
        if (isJavaScript(tag)) this.isBlank = false;
        this.structured.openScript(element, tag);
        return this.resources.read(tag);
      case 'link':
        if (isInDocument) this.metadata.readLink(tag);
        this.embeds.readPreload(tag);
        return this.resources.read(tag);
      case 'meta':
        if (isInDocument) this.metadata.readMeta(tag);
        return;
      case 'base':
        if (isInDocument) this.metadata.base ??= tag.get(ATTRIBUTE.href);
        return;
      case 'title':
        if (!isInDocument) return;
        if (this.titles.first === null) this.outline.noteHeadElement('title');
        return this.titles.open(element, tag.offset);
      case 'template':
        element.presence = SHADOW_MODE.test(tag.get(ATTRIBUTE.shadowrootmode) ?? '')
          ? 'shadow'
          : 'inert';
    }
  }

  #openForeign(element: OpenElement, tag: Tag): void {
    const { name } = element.type;
    if (name === 'script' || name === 'style') element.hidesText = true;
    else if (name === 'a' && element.namespace === 'svg') this.links.openSvgAnchor(element, tag);
    else if (name === 'svg') this.isBlank = false;
    // An icon has only shapes. A chart has text or an image.
    else if (name === 'text' || name === 'image') this.#show(element, 'image');
  }

  #openH1(element: OpenElement): void {
    if (this.h1.length === MAX_H1) return;
    const index = this.h1.push('') - 1;
    if (element.context & (HIDDEN | ARIA_HIDDEN | IN_DIALOG)) this.hiddenH1.push(index);
    const mark = this.#tape.start(MAX_TEXT_LENGTH);
    element.whenClosed(() => (this.h1[index] = this.#tape.stop(mark, MAX_TEXT_LENGTH)));
  }

  #openH2(element: OpenElement): void {
    if (this.h2.length === MAX_H2) return;
    const index = this.h2.push('') - 1;
    const mark = this.#tape.start(MAX_EXCERPT_LENGTH);
    element.whenClosed(() => (this.h2[index] = this.#tape.stop(mark, MAX_EXCERPT_LENGTH)));
  }

  #addAltText(tag: Tag): void {
    const alt = tag.get(ATTRIBUTE.alt);
    if (alt) this.#tape.addWords(alt);
  }

  #addId(id: string | null): void {
    if (id) this.ids.add(id);
  }
}
