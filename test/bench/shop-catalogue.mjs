// What the generated shop sells. Everything follows from an item's number, so nothing is stored.
export const BRANCHES = 12;
export const PRODUCTS_A_LISTING = 20;
const LISTINGS_A_CATEGORY = 5;
const PRODUCTS_A_CATEGORY = PRODUCTS_A_LISTING * LISTINGS_A_CATEGORY;

export const INFO_PAGES = ['about', 'contact', 'delivery', 'returns', 'privacy', 'terms'];

const list = (words) => words.split(' ');
const LOOKS = list(
  'amber brisk calm deep early fine grand hardy ivory jade keen light mild neat olive plain',
);
const STUFFS = list(
  'ash brass canvas cedar clay copper cork cotton felt glass linen maple oak slate steel wool',
);
const THINGS = list(
  'apron basket bench blanket bowl brush candle chair clock crate hook jug kettle lamp mat tray',
);
const SYLLABLES = list('ba de fi go hu ka le mi no pu ra se ti vo wa zen');
const WORDS = [
  ...list('the and with for of in to a is that').flatMap((word) => Array(40).fill(word)),
  ...SYLLABLES.flatMap((a) => SYLLABLES.flatMap((b) => SYLLABLES.map((c) => a + b + c))),
];

/** A well-mixed whole number for each pair. */
export function mix(number, salt) {
  let bits = Math.imul(number + 1, 0x9e3779b1) ^ Math.imul(salt + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 12), 0x297a2d39);
  return (bits ^ (bits >>> 15)) >>> 1;
}

const PHRASES = Array.from({ length: 16_384 }, (_, phrase) =>
  Array.from({ length: 5 }, (_, word) => WORDS[mix(phrase, word) % WORDS.length]).join(' '),
);

/** Five words a phrase, in an order that no other seed shares. */
export function prose(seed, phrases) {
  let text = 'Made';
  for (let at = 0; at < phrases; at++) text += ` ${PHRASES[mix(seed, at) % PHRASES.length]}`;
  return `${text}.`;
}

const NAMES = LOOKS.flatMap((a) => STUFFS.flatMap((b) => THINGS.map((c) => `${a} ${b} ${c}`)));
const SLUGS = NAMES.map((name) => name.replaceAll(' ', '-'));
const nameAt = (number) => mix(number, 1) % NAMES.length;

export const nameOf = (number) => `${NAMES[nameAt(number)]} ${number}`;
export const productPath = (id) => `/products/${SLUGS[nameAt(id)]}-p${id}`;
export const categoryPath = (id, page = 1) =>
  `/category/${SLUGS[nameAt(id)]}-c${id}${page === 1 ? '' : `?page=${page}`}`;

/** Each is planted on one product in 200. */
const FAULTS = list('gone moved noindex no-description same-title same-text no-alt canonicalised');
export const faultOf = (id) => FAULTS[mix(id, 2) % 200];

/** Categories form a tree, and each has products of its own. There are exactly `pages` URLs. */
export function catalogueOf(pages) {
  const room = pages - 1 - INFO_PAGES.length;
  const listings = Math.ceil(room / (PRODUCTS_A_LISTING + 1));
  const products = room - listings;
  const categories = Math.ceil(listings / LISTINGS_A_CATEGORY);
  const range = (from, count, end) =>
    Array.from({ length: Math.max(0, Math.min(count, end - from)) }, (_, at) => from + at);
  return {
    products,
    categories,
    departments: range(0, BRANCHES, categories),
    categoryOf: (product) => Math.floor(product / PRODUCTS_A_CATEGORY),
    parentOf: (category) => Math.floor(category / BRANCHES) - 1,
    childrenOf: (category) => range((category + 1) * BRANCHES, BRANCHES, categories),
    listingsOf: (category) =>
      Math.min(LISTINGS_A_CATEGORY, listings - category * LISTINGS_A_CATEGORY),
    productsOn: (category, page) =>
      range(
        category * PRODUCTS_A_CATEGORY + (page - 1) * PRODUCTS_A_LISTING,
        PRODUCTS_A_LISTING,
        products,
      ),
  };
}
