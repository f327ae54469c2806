// The generated shop's answer to each path.
import { catalogueOf, categoryPath, faultOf, INFO_PAGES, productPath } from './shop-catalogue.mjs';
import { pagesOf } from './shop-pages.mjs';

const URLS_A_SITEMAP = 50_000;
const XMLNS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';

const answer = (type, body, status = 200) => ({
  status,
  headers: { 'content-type': type, 'cache-control': 'max-age=86400' },
  body,
});
const html = (body, status) => answer('text/html; charset=utf-8', body, status);
const xml = (root, entries) =>
  answer(
    'application/xml',
    `<?xml version="1.0" encoding="UTF-8"?>\n<${root} ${XMLNS}>\n${entries.join('\n')}\n</${root}>`,
  );
const NOT_FOUND = html('<!doctype html><title>Not found</title><h1>Not found</h1>', 404);
const IMAGE = answer('image/jpeg', '\xff\xd8\xff\xe0'.padEnd(2000, '\0'));

export function shopOf(shape) {
  const { origin } = shape;
  const catalogue = catalogueOf(shape.pages);
  const pages = pagesOf(catalogue, shape);
  const sitemaps = Math.ceil(catalogue.products / URLS_A_SITEMAP);
  const entry = (path, at) =>
    `<url><loc>${origin}${path}</loc><lastmod>2024-0${1 + (at % 9)}-${10 + (at % 19)}</lastmod></url>`;
  const numbers = (length, from = 0) => Array.from({ length }, (_, at) => from + at);

  function product(path, id) {
    if (id >= catalogue.products || path !== productPath(id) || faultOf(id) === 'gone')
      return NOT_FOUND;
    if (faultOf(id) !== 'moved') return html(pages.product(id));
    return { status: 301, headers: { location: categoryPath(catalogue.categoryOf(id)) }, body: '' };
  }

  function listing(path, id, page) {
    const exists = page <= catalogue.listingsOf(id) && path === categoryPath(id, page);
    return exists ? html(pages.listing(id, page)) : NOT_FOUND;
  }

  function productSitemap(number) {
    const from = number * URLS_A_SITEMAP;
    const ids = numbers(Math.min(URLS_A_SITEMAP, catalogue.products - from), from);
    return xml('urlset', ids.map(productPath).map(entry));
  }

  function pageSitemap() {
    const categories = numbers(catalogue.categories).map((id) => categoryPath(id));
    return xml('urlset', ['/', ...INFO_PAGES.map((name) => `/${name}`), ...categories].map(entry));
  }

  function sitemapIndex() {
    const names = ['pages', ...numbers(sitemaps).map((number) => `products-${number}`)];
    const entries = names.map((name) => `<sitemap><loc>${origin}/${name}.xml</loc></sitemap>`);
    return xml('sitemapindex', entries);
  }

  const robots = `User-agent: *\nDisallow: /basket\n\nSitemap: ${origin}/sitemap.xml\n`;
  const routes = [
    [/^\/products\/.*-p(\d+)$/, ([path, id]) => product(path, +id)],
    [/^\/images\/[\w-]+\.jpg$/, () => IMAGE],
    [/^\/category\/.*-c(\d+)(?:\?page=(\d))?$/, ([path, id, n = 1]) => listing(path, +id, +n)],
    [new RegExp(`^/(|${INFO_PAGES.join('|')})$`), ([, name]) => html(pages.info(name))],
    [/^\/assets\/shop\.css$/, () => answer('text/css', 'body{margin:0}')],
    [/^\/assets\/shop\.js$/, () => answer('text/javascript', 'window.ready=true')],
    [/^\/robots\.txt$/, () => answer('text/plain', robots)],
    [/^\/sitemap\.xml$/, sitemapIndex],
    [/^\/pages\.xml$/, pageSitemap],
    [/^\/products-(\d+)\.xml$/, ([, n]) => (+n < sitemaps ? productSitemap(+n) : NOT_FOUND)],
  ];
  return (path) => {
    for (const [pattern, answerTo] of routes) {
      const match = pattern.exec(path);
      if (match !== null) return answerTo(match);
    }
    return NOT_FOUND;
  };
}
