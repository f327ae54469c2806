import { unescape } from 'node:querystring';
import type { Link } from '../../facts/document.js';
import { IntColumn } from './int-column.js';
import { hashOf } from './text-hash.js';
import type { TextTable } from './text-table.js';

/** A link to a place on a page. `source` is a page's id, and `target` a URL's. */
export interface FragmentLink {
  source: number;
  target: number;
  fragment: string;
  text: string;
}

/** The top of the page, a text directive, a script's route or state, or the `#0` that jumps nowhere. */
const NAMES_NO_ELEMENT = /^(?:top|0)?$|^[/!]|=|:~:/i;

/**
 * Every page's ids as sorted hashes, and the links with a fragment that no page has yet vouched for.
 * A collision can only hide a broken fragment, never invent one.
 */
export class Fragments {
  readonly #firstId: Uint32Array;
  readonly #endId: Uint32Array;
  readonly #idHashes: IntColumn;
  /** Four numbers a link: source, target, fragment and text. */
  readonly #open: IntColumn;
  readonly #texts: TextTable;

  constructor(pageCount: number, texts: TextTable, saved?: ReturnType<Fragments['save']>) {
    this.#firstId = saved?.firstId.slice() ?? new Uint32Array(pageCount);
    this.#endId = saved?.endId.slice() ?? new Uint32Array(pageCount);
    this.#idHashes = new IntColumn(saved?.idHashes);
    this.#open = new IntColumn(saved?.open);
    this.#texts = texts;
  }

  save(): Record<'firstId' | 'endId', Uint32Array> & Record<'idHashes' | 'open', Int32Array> {
    const [idHashes, open] = [this.#idHashes.view(), this.#open.view()];
    return { firstId: this.#firstId, endId: this.#endId, idHashes, open };
  }

  addIds(page: number, ids: readonly string[]): void {
    this.#firstId[page] = this.#idHashes.length;
    for (const id of ids) this.#idHashes.push(hashOf(id));
    if (ids.length > 1) this.#idHashes.view().subarray(-ids.length).sort();
    this.#endId[page] = this.#idHashes.length;
  }

  addLink(source: number, target: number, { element, fragment, text, isButton }: Link): void {
    if (fragment === undefined || element !== 'a' || isButton) return;
    if (this.has(target, fragment) || NAMES_NO_ELEMENT.test(fragment)) return;
    this.#open.push(source);
    this.#open.push(target);
    this.#open.push(this.#texts.intern(fragment));
    this.#open.push(this.#texts.intern(text));
  }

  /** As written or percent-decoded, as a browser looks for it. */
  has(page: number, fragment: string): boolean {
    if (this.#holds(page, hashOf(fragment))) return true;
    return fragment.includes('%') && this.#holds(page, hashOf(unescape(fragment)));
  }

  /** In the order in which the pages arrived. Their targets may have come since. */
  *unsettled(): Generator<FragmentLink> {
    const open = this.#open;
    for (let at = 0; at < open.length; at += 4) {
      yield {
        source: open.get(at),
        target: open.get(at + 1),
        fragment: this.#texts.text(open.get(at + 2)),
        text: this.#texts.text(open.get(at + 3)),
      };
    }
  }

  #holds(page: number, hash: number): boolean {
    for (let low = this.#firstId[page] ?? 0, high = this.#endId[page] ?? 0; low < high;) {
      const middle = (low + high) >>> 1;
      const found = this.#idHashes.get(middle);
      if (found === hash) return true;
      if (found < hash) low = middle + 1;
      else high = middle;
    }
    return false;
  }
}
