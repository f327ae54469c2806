// The HTML standard's classes of elements, as far as they bear on a page's facts.

export const VOID = 1 << 0;
/** Its content is text up to its end tag. With scripting on, that includes noscript. */
export const RAW_TEXT = 1 << 1;
export const STAYS_IN_HEAD = 1 << 2;
/** A stray end tag does not reach past it. */
export const SPECIAL = 1 << 3;
/** No end tag reaches past it, those of tables aside. */
export const BOUNDS_SCOPE = 1 << 4;
/** A link that is open outside it is not ended from within. */
export const SHELTERS_LINKS = 1 << 5;
export const CLOSES_PARAGRAPH = 1 << 6;
export const FORMATTING = 1 << 7;
export const HEADING = 1 << 8;
export const TABLE_PART = 1 << 9;
export const LEAVES_FOREIGN_CONTENT = 1 << 10;
/** After it, a frameset can no longer take the body's place. */
export const SETTLES_BODY = 1 << 11;
/** Text on its two sides does not run together. */
export const PARTS_WORDS = 1 << 12;
/** It ends by itself when its parent does. */
export const HAS_IMPLIED_END = 1 << 13;
/** No rule names it and it closes nothing. Most tags of most pages are such, and take a short cut. */
export const ORDINARY = 1 << 14;
/** Its text is quoted, not said. */
export const CODE = 1 << 15;
/** Tree construction has a rule for its start tag alone. */
export const HAS_OWN_RULE = 1 << 16;
/** Its start tag may close an element other than a paragraph or a heading. */
export const CLOSES_OTHERS = 1 << 17;
/** It only lays text out, and says nothing unless an attribute does. */
export const LAYOUT = 1 << 18;
/** A new list item looks past it for an open one. */
export const YIELDS_TO_ITEMS = 1 << 19;
/** The parts of a table belong to the nearest such element. */
export const HOLDS_TABLE_PARTS = 1 << 20;

const HEADINGS = 'h1 h2 h3 h4 h5 h6';
const TABLE_PARTS = 'caption col colgroup tbody td tfoot th thead tr';
const BLOCKS = `address article aside blockquote center dd details dir div dl dt fieldset figcaption
  figure footer form header hgroup hr li listing main menu nav ol p plaintext pre search section
  summary ul xmp ${HEADINGS}`;
const SHELTERS = 'applet caption marquee object td template th';

const MEMBERS: [trait: number, names: string][] = [
  [
    VOID,
    `area base basefont bgsound br col embed frame hr image img input keygen link meta param source
    track wbr`,
  ],
  [RAW_TEXT, 'iframe noembed noframes noscript plaintext script style textarea title xmp'],
  [STAYS_IN_HEAD, 'base basefont bgsound link meta noframes noscript script style template title'],
  [SPECIAL, `${BLOCKS} ${TABLE_PARTS} ${SHELTERS} button frameset select table`],
  [BOUNDS_SCOPE, `${SHELTERS} select table`],
  [SHELTERS_LINKS, SHELTERS],
  [CLOSES_PARAGRAPH, `${BLOCKS} dialog`],
  [FORMATTING, 'a b big code em font i nobr s small strike strong tt u'],
  [HEADING, HEADINGS],
  [TABLE_PART, TABLE_PARTS],
  [
    LEAVES_FOREIGN_CONTENT,
    `b big blockquote body br center code dd div dl dt em embed head hr i img li listing menu meta
    nobr ol p pre ruby s small span strike strong sub sup table tt u ul var ${HEADINGS}`,
  ],
  [
    SETTLES_BODY,
    `applet area body br button dd dt embed hr iframe image img input keygen li listing marquee
    object pre select table template textarea wbr xmp`,
  ],
  [PARTS_WORDS, `${BLOCKS} br dialog table td th`],
  [HAS_IMPLIED_END, 'dd dt li optgroup option p rb rp rt rtc'],
  [ORDINARY, 'abbr b cite code em i kbd label samp small span strong sub sup time tt u var'],
  [CODE, 'code kbd listing plaintext pre samp tt xmp'],
  [HAS_OWN_RULE, 'body form frame frameset head html image math select svg table'],
  [CLOSES_OTHERS, 'a button dd dt input li nobr optgroup option'],
  [
    LAYOUT,
    'blockquote br col colgroup dd div dl dt h3 h4 h5 h6 hr li ol p pre section tbody td th thead tr ul',
  ],
  [YIELDS_TO_ITEMS, 'address div p'],
  [HOLDS_TABLE_PARTS, 'table template'],
  // The rest are listed because a rule names them, or because they are common.
  [
    0,
    `annotation-xml audio canvas circle defs desc foreignobject g html malignmark math mglyph mi mn mo
    mrow ms mtext path picture polygon rect svg use video`,
  ],
];

export interface ElementType {
  /** Small, and unique within a page. */
  readonly id: number;
  /** In lower case. */
  readonly name: string;
  readonly traits: number;
}

/** The engine keeps one copy of each property name, and compares such strings by identity. */
function interned(name: string): string {
  return Object.keys({ [name]: true })[0] ?? name;
}

function tabulate(): Map<string, ElementType> {
  const types = new Map<string, ElementType>();
  for (const [trait, names] of MEMBERS) {
    for (const name of names.split(/\s+/).map(interned)) {
      const { id, traits } = types.get(name) ?? { id: types.size, traits: 0 };
      types.set(name, { id, name, traits: traits | trait });
    }
  }
  return types;
}

export const KNOWN_TYPES: ReadonlyMap<string, ElementType> = tabulate();

export function typeNamed(name: string): ElementType {
  const type = KNOWN_TYPES.get(name);
  if (type === undefined) throw new Error(`No element type is named ${name}`);
  return type;
}
