// The generated shop's HTML, all of it ASCII.
import {
  categoryPath,
  faultOf,
  INFO_PAGES,
  mix,
  nameOf,
  productPath,
  prose,
} from './shop-catalogue.mjs';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const item = (path, text) => `<li class="item"><a href="${path}">${text}</a></li>\n`;
const categoryItem = (id) => item(categoryPath(id), nameOf(id));

/** What fills a shop's pages besides their content: by bytes, a third each of markup, CSS and JSON. */
function paddingOf(bytes) {
  const filled = (make) => {
    let text = '';
    for (let at = 0; text.length < bytes / 3; at++) text += make(at);
    return text;
  };
  const css = filled((at) => `.u-${at}>.tile:hover{margin:0 ${at % 9}px;color:#${100 + at}}`);
  const json = filled((at) => `{"sku":"s${mix(at, 3)}","stock":${at % 40},"label":"<b>New</b>"},`);
  const markup = filled(
    (at) =>
      `<div class="option option--row u-${at}" data-option="${at}">\n  <button type="button" class="btn btn--quiet" aria-pressed="false">` +
      `<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="M${at % 24} 4l6 8-6 8z"/></svg>` +
      `<span class="option__label">Size ${at} &amp; up</span></button>\n</div>\n`,
  );
  if (markup === '') return { head: '', body: '' };
  return {
    head: `<style>${css}</style>`,
    body: `<aside class="drawer">${markup}</aside><script>window.stock=[${json}]</script>`,
  };
}

export function pagesOf(catalogue, { origin, pageBytes, links, productsAnImage }) {
  const imageOf = (id) => `/images/photo-${Math.floor(id / productsAnImage)}.jpg`;
  // Two fifths of the links are the same on every page.
  const menu = times(Math.min(catalogue.categories, Math.floor(links * 0.4) - 7), categoryItem);
  const header = `<header class="top"><a href="/"><img src="/images/logo.jpg" alt="Tidewater Goods" width="120" height="40"></a><nav><ul>${menu.join('')}</ul></nav></header>`;
  const footer = `<footer><ul>${INFO_PAGES.map((name) => item(`/${name}`, name)).join('')}</ul></footer>`;
  const fixedLinks = 1 + menu.length + INFO_PAGES.length;
  let padding = paddingOf(0);

  const card = (id) =>
    `<li class="card"><a href="${productPath(id)}"><img src="${imageOf(id)}" alt="" width="240" height="240" loading="lazy">${nameOf(id)}</a><span class="price">$${5 + (id % 90)}.00</span></li>\n`;

  /** Half are neighbours, and half from anywhere in the shop. */
  function suggestions(seed, count) {
    let html = '';
    for (let at = 0; at < count; at++) {
      const id = (at % 2 === 0 ? seed + 1 + at / 2 : mix(seed, 100 + at)) % catalogue.products;
      html += at < 4 ? card(id) : item(productPath(id), nameOf(id));
    }
    return `<aside><h2>You may also like</h2><ul>${html}</ul></aside>`;
  }

  function page({ path, seed, title, description, head = '', data, main, ownLinks = [] }) {
    return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} | Tidewater Goods</title>${description === null ? '' : `<meta name="description" content="${prose(-seed - 1, 4)}">`}
<link rel="canonical" href="${origin}${path}">${head}
<meta property="og:title" content="${title}"><meta property="og:type" content="website"><meta property="og:url" content="${origin}${path}">
<meta property="og:image" content="${origin}${imageOf(seed % catalogue.products)}"><meta name="twitter:card" content="summary">
<link rel="icon" href="/images/logo.jpg"><link rel="stylesheet" href="/assets/shop.css"><script defer src="/assets/shop.js"></script>
<script type="application/ld+json">${JSON.stringify({ '@context': 'https://schema.org', ...data })}</script>${padding.head}</head>
<body>${header}<main>${main}<ul>${ownLinks.join('')}</ul></main>
${suggestions(seed, links - fixedLinks - ownLinks.length)}${padding.body}${footer}</body></html>`;
  }

  function trail(category) {
    const items = [];
    for (let id = category; id >= 0; id = catalogue.parentOf(id)) items.unshift(categoryItem(id));
    return items;
  }

  function product(id) {
    const fault = faultOf(id);
    const name = nameOf(id);
    const textSeed = fault === 'same-text' ? id - (id % 1000) : id;
    const price = `${5 + (id % 90)}.00`;
    const availability = 'https://schema.org/InStock';
    return page({
      path: productPath(fault === 'canonicalised' ? id - (id % 10) : id),
      seed: id,
      title: fault === 'same-title' ? `Offer of the week ${id % 7}` : name,
      description: fault === 'no-description' ? null : undefined,
      head: fault === 'noindex' ? '<meta name="robots" content="noindex">' : '',
      data: {
        '@type': 'Product',
        name,
        sku: `p${id}`,
        image: origin + imageOf(id),
        brand: { '@type': 'Brand', name: 'Tidewater' },
        offers: { '@type': 'Offer', price, priceCurrency: 'USD', availability },
      },
      main: `<h1>${name}</h1><img src="${imageOf(id)}"${fault === 'no-alt' ? '' : ` alt="${name}"`} width="800" height="800">
<p class="price">$${price}</p><h2>Details</h2><p>${prose(textSeed, 24)}</p><h2>Care</h2><p>${prose(textSeed + 2e6, 20)}</p>`,
      ownLinks: trail(catalogue.categoryOf(id)),
    });
  }

  function listing(id, number) {
    const title = `All ${nameOf(id)}${number === 1 ? '' : `, page ${number}`}`;
    const last = catalogue.listingsOf(id);
    const turn = (rel, to) =>
      to < 1 || to > last ? '' : `<link rel="${rel}" href="${categoryPath(id, to)}">`;
    const seed = 4e6 + id * 8 + number;
    return page({
      path: categoryPath(id, number),
      seed,
      title,
      head: turn('prev', number - 1) + turn('next', number + 1),
      data: { '@type': 'CollectionPage', name: title },
      main: `<h1>${title}</h1><p>${prose(seed, 40)}</p>`,
      ownLinks: [
        ...catalogue.productsOn(id, number).map(card),
        ...times(last, (at) => item(categoryPath(id, at + 1), `Page ${at + 1}`)),
        ...(number === 1 ? catalogue.childrenOf(id).map(categoryItem) : []),
      ],
    });
  }

  function info(name) {
    const seed = 3e6 + INFO_PAGES.indexOf(name);
    const title = name === '' ? 'Things for the house' : `Customer care: ${name}`;
    return page({
      path: `/${name}`,
      seed,
      title,
      data: { '@type': 'WebPage', name: title },
      main: `<h1>${title}</h1><p>${prose(seed, 60)}</p>`,
      ownLinks: name === '' ? catalogue.departments.map(categoryItem) : [],
    });
  }

  padding = paddingOf(pageBytes - product(0).length);
  return { product, listing, info };
}
