// The site of the stored data folders. It answers as a proxy, so that its URLs have no port and
// runs that a release left unfinished can go on. Change no page: those runs have seen them.
import http from 'node:http';

export const ORIGIN = 'http://shop.example';
export const LOGIN = { user: 'preview', password: 'opens-the-shop' };
export const TEAS = Array.from({ length: 8 }, (_, at) => `/tea/${at + 1}`);

const pageOf = (title, body) =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title></head><body><main><h1>${title}</h1>${body}</main></body></html>`;

function pagesOf(isLater) {
  const links = [...TEAS, '/old', '/gone'].map((path) => `<a href="${path}">See ${path}</a>`);
  const teas = TEAS.map((path, at) => {
    const title = isLater && at === 0 ? '' : `Thé № ${at + 1}`;
    return [path, pageOf(title, `<p class="price">${at + 1}.50</p><img src="/cup.png">`)];
  });
  const entries = ['/', ...TEAS].map((path) => `<url><loc>${ORIGIN}${path}</loc></url>`);
  return {
    '/': pageOf('The tea shop', links.join('')),
    ...Object.fromEntries(teas),
    '/robots.txt': `User-agent: *\nDisallow: /private\nSitemap: ${ORIGIN}/sitemap.xml\n`,
    '/sitemap.xml': `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries.join('')}</urlset>`,
  };
}

const TYPES = { txt: 'text/plain', xml: 'application/xml' };

/** `isLater` takes a title away, and `onRequest` sees each request before its answer. */
export async function serveShop() {
  const shop = { isLater: false, onRequest: () => {} };
  const server = http.createServer(async (request, response) => {
    const { pathname } = new URL(request.url, ORIGIN);
    await shop.onRequest(pathname, request.headers);
    const body = pagesOf(shop.isLater)[pathname];
    if (pathname === '/old') return response.writeHead(301, { location: TEAS[0] }).end();
    const type = TYPES[pathname.split('.').at(-1)] ?? 'text/html';
    response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body ?? 'Not found');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const env = { SHOP_PROXY: `http://127.0.0.1:${server.address().port}` };
  return Object.assign(shop, { env, close: () => server.close().closeAllConnections() });
}
