import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';

const HTML = 'text/html; charset=utf-8';
export const XML = 'application/xml';
export const PDF = 'application/pdf';
export const URLSET =
  '<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">';

export function typed(type, body, headers = {}) {
  return { headers: { 'content-type': type, ...headers }, body };
}

export function encoded(coding, body, type = HTML) {
  return typed(type, body, { 'content-encoding': coding });
}

/** Sends `opening`, then `more` for as long as anyone reads. */
export function endless(opening, more, type = HTML, { status = 200, ...headers } = {}) {
  return (_request, response) => {
    response.writeHead(status, { 'content-type': type, ...headers }).write(opening);
    const chunk = Buffer.concat(Array(Math.ceil(65_536 / more.length)).fill(Buffer.from(more)));
    const body = new Readable({ read: () => body.push(chunk) });
    body.pipe(response.on('close', () => body.destroy()));
  };
}

function dripInto(stream, drop) {
  const timer = setInterval(() => stream.write(drop), 200).unref();
  stream.on('close', () => clearInterval(timer));
}

/** Never silent for long enough to look idle, and never done. */
export function dripping(opening, type = HTML, { status = 200, ...headers } = {}) {
  return (_request, response) => {
    response.writeHead(status, { 'content-type': type, ...headers }).write(opening);
    dripInto(response, ' ');
  };
}

export function drippingBytes(opening, drop) {
  return ({ socket }) => {
    socket.write(opening);
    dripInto(socket, drop);
  };
}

export function resetAfter(opening, type = HTML) {
  return ({ socket }, response) => {
    // A reset discards what the peer has yet to read.
    response
      .writeHead(200, { 'content-type': type })
      .write(opening, () => setTimeout(() => socket.resetAndDestroy(), 300));
  };
}

/** Bytes that no HTTP server would let through. */
export function raw(headerLines, body = '', statusLine = 'HTTP/1.1 200 OK') {
  const head = [statusLine, `Content-Type: ${HTML}`, 'Connection: close', ...headerLines].join(
    '\r\n',
  );
  return ({ socket }) => void socket.end(`${head}\r\n\r\n${body}`, 'latin1');
}

const MEGABYTE = Buffer.alloc(2 ** 20, ' ');
const GZIP_HEADER = Buffer.from('1f8b0800000000000003', 'hex');
const flushed = (bytes) => zlib.deflateRawSync(bytes, { finishFlush: zlib.constants.Z_FULL_FLUSH });

/** Deflate data for `opening` and then `megabytes` of spaces. No reader is meant to reach its end. */
export function deflateBomb(opening, megabytes = 1024) {
  return Buffer.concat([flushed(opening), ...Array(megabytes).fill(flushed(MEGABYTE))]);
}

export function gzipBomb(opening, megabytes = undefined) {
  return Buffer.concat([GZIP_HEADER, deflateBomb(opening, megabytes)]);
}

export function brotliBomb(opening, megabytes = 512) {
  const params = {
    [zlib.constants.BROTLI_PARAM_QUALITY]: 1,
    [zlib.constants.BROTLI_PARAM_LGWIN]: 24,
  };
  const plain = Readable.from([Buffer.from(opening), ...Array(megabytes).fill(MEGABYTE)]);
  return buffer(plain.pipe(zlib.createBrotliCompress({ params })));
}

/** A gzip stream of empty blocks, which unpacks to nothing for ever. */
export function endlessNothing(type = HTML) {
  return endless(GZIP_HEADER, Buffer.from('000000ffff', 'hex'), type, {
    'content-encoding': 'gzip',
  });
}

export function gzipTimes(times, body) {
  return times === 0 ? Buffer.from(body) : gzipTimes(times - 1, zlib.gzipSync(body));
}

/** Ten levels of ten entities each: ten billion copies. */
export function entityBomb(root, content) {
  const levels = Array.from(
    { length: 10 },
    (_, at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`,
  );
  return `<?xml version="1.0"?><!DOCTYPE ${root} [<!ENTITY e0 "tea">${levels.join('')}]>${content('&e10;')}`;
}
