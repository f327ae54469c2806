import { randomBytes } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { MIMEType } from 'node:util';
import zlib from 'node:zlib';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { BodyReader } from '../../lib/fetch/body.js';
import { sendLeniently } from '../../lib/fetch/lenient-http.js';
import { readContentType } from '../../lib/parse/headers/content-type.js';
import { readHeaderFacts } from '../../lib/parse/headers/facts.js';
import { parseLinkHeader } from '../../lib/parse/headers/link.js';
import { resolveLocation } from '../../lib/parse/headers/location.js';
import { policyDirectivesOf } from '../../lib/parse/headers/security-policy.js';
import { ruleFaultsOf } from '../../lib/parse/robots/page-rules.js';
import { holds } from '../support/property.js';
import { cutPoints, ends, inChunks, joined, mutated, oneOf, pumped, pumps } from './mutations.js';

const PAGE = 'https://shop.example/a';
const TOKENS = [
  '<',
  '>',
  ';',
  ',',
  '"',
  '\\',
  '=',
  ':',
  ' ',
  '\t',
  '/',
  '//',
  '.',
  '-',
  'mon',
  '\xe9',
];
const values = oneOf(
  '<https://shop.example/b>; rel="canonical", </de>; rel=alternate; hreflang=de; anchor="/a"',
  'googlebot: noindex, max-snipet:5, unavailable_after: Mon, 25 Jun 2030 15:00:00 PST',
  "5.5; url='/next'",
  'text/html; charset="utf-8", */*',
  "default-src 'self'; frame-ancestors 'none'",
);

function readAll(value) {
  const headers = {
    link: [value],
    refresh: [value],
    'x-robots-tag': [value],
    'content-type': [value],
  };
  const facts = readHeaderFacts(PAGE, headers);
  const faults = facts.directives.flatMap(({ rules }) => [...ruleFaultsOf(rules, 2)]);
  return {
    ...facts,
    faults,
    ...readContentType(headers),
    to: resolveLocation(value, PAGE),
    policy: policyDirectivesOf([value]),
  };
}

const ENCODERS = [
  ['gzip', zlib.gzipSync],
  ['deflate', zlib.deflateSync],
  ['deflate', zlib.deflateRawSync],
  ['br', zlib.brotliCompressSync],
];
const bodies = joined(['<p>', 'tea ', '\r\n', '0\r\n\r\n', 'é'], 60)
  .filter(Boolean)
  .map((text) => Buffer.from(text));

function decode(codings, chunks, maxBytes) {
  let reader;
  return new Promise((resolve) => {
    reader = new BodyReader(codings, maxBytes, {
      done: (body, overLimit) => resolve({ body, overLimit }),
      undecodable: () => resolve('undecodable'),
    });
    for (const chunk of chunks) reader.write(chunk);
    reader.end();
  }).finally(() => reader.release());
}

function receive(chunks) {
  const socket = new PassThrough().pause();
  socket.write = () => true;
  const heard = { body: '' };
  const unlessOver =
    (hear) =>
    (...given) =>
      heard.ending ?? hear(...given);
  sendLeniently(socket, { url: PAGE, method: 'GET', headers: {} }, '/a', {
    head: unlessOver((status, headers) => Object.assign(heard, { status, headers })),
    data: unlessOver((chunk) => (heard.body += chunk.toString('latin1'))),
    end: unlessOver(() => (heard.ending = 'end')),
    fail: unlessOver((error) => (heard.ending = error.failure?.kind ?? error.code)),
  });
  for (const chunk of chunks) socket.emit('data', chunk);
  socket.emit('end');
  return heard;
}

const FRAMINGS = [
  (parts) => ['Connection: close', '', parts.join('')],
  (parts) => [`Content-Length: ${parts.join('').length}`, '', parts.join('')],
  (parts) => [
    'Transfer-Encoding: chunked',
    '',
    ...parts.flatMap((part) => [`${part.length.toString(16)};a=b`, part]),
    '0',
    '',
    '',
  ],
];
const messages = fc
  .tuple(
    bodies,
    cutPoints,
    oneOf(...FRAMINGS),
    oneOf('\r\n', '\n'),
    oneOf([], ['HTTP/1.1 100 Continue', '']),
  )
  .map(([body, points, frame, lineEnd, interim]) => {
    const parts = inChunks(body, points).map((part) => part.toString('latin1'));
    return {
      body: parts.join(''),
      bytes: Buffer.from(
        [...interim, 'HTTP/1.1 200 OK', 'X-Folded: a', ' b', ...frame(parts)].join(lineEnd),
        'latin1',
      ),
    };
  });

export function fuzzResponses() {
  test("a content type agrees with Node's MIME parser", () =>
    holds(
      fc.property(
        fc
          .array(
            fc
              .tuple(
                oneOf(' charset=', 'CHARSET=', 'a=', 'charset =', ''),
                oneOf('', 'utf-8', 'GBK ', '"utf-8"', '"a;charset=b"', '"\\g\\"bk"x'),
              )
              .filter(([name, value]) => name !== '' || !value.includes('"')),
          )
          .map((parameters) =>
            parameters
              .map((each) => each.join(''))
              .filter((each) => !/ ="/.test(each))
              .join(';'),
          ),
        oneOf('text/html', 'TEXT/Html ', 'text', 'a b/c'),
        (parameters, essence) => {
          const value = `${essence};${parameters}`;
          const { type, charset } = readContentType({ 'content-type': [value] });
          if (type === null) return expect(() => new MIMEType(value)).toThrow();
          const theirs = new MIMEType(value);
          expect([type, charset]).toEqual([
            theirs.essence,
            theirs.params.get('charset')?.toLowerCase() ?? null,
          ]);
        },
      ),
    ));

  test('a Link header gives back the links that were written into it', () => {
    const link = fc.tuple(
      joined(['/a', ',', ';', '"', '='], 4),
      joined(['a', ',', ';', '"', '\\', '<b>', ' '], 5),
    );
    holds(
      fc.property(fc.array(link), oneOf(',', ' , '), (links, comma) => {
        const written = links.map(
          ([href, title]) => `<${href}> ; Title="${title.replace(/["\\]/g, '\\$&')}";rel=next`,
        );
        const read = parseLinkHeader(written.join(comma));
        expect(
          read.map(({ href, parameters }) => [
            href,
            parameters.get('title'),
            parameters.get('rel'),
          ]),
        ).toEqual(links.map((each) => [...each, 'next']));
      }),
      200,
    );
  });

  test('a damaged or pumped header gives bounded facts that survive JSON', () => {
    const damaged = mutated(values, TOKENS).map((bytes) => bytes.toString('latin1'));
    holds(
      fc.property(fc.oneof({ arbitrary: damaged, weight: 40 }, pumps(values, TOKENS)), (given) => {
        const value = typeof given === 'string' ? given : pumped(given);
        const facts = ends(() => readAll(value));
        expect(JSON.stringify(facts).length).toBeLessThan(1000 + 100 * value.length);
        if (value === given) expect(JSON.parse(JSON.stringify(facts))).toEqual(facts);
      }),
      200,
    );
  });

  test('a compressed body gives its first bytes, however it is chunked', () =>
    holds(
      fc.asyncProperty(
        bodies,
        fc.array(oneOf(...ENCODERS), { maxLength: 3 }),
        cutPoints,
        fc.integer({ min: 1, max: 300 }),
        async (body, layers, points, maxBytes) => {
          const sent = layers.reduce((bytes, [, encode]) => encode(bytes), body);
          const read = await decode(
            layers.map(([coding]) => coding),
            inChunks(sent, points),
            maxBytes,
          );
          expect(read).toEqual({
            body: body.subarray(0, maxBytes),
            overLimit: body.length > maxBytes,
          });
        },
      ),
      100,
    ));

  test('so does one that is far larger than the limit even when compressed', async () => {
    const body = randomBytes(100_000);
    const read = await decode(['gzip', 'br'], [zlib.brotliCompressSync(zlib.gzipSync(body))], 1000);
    expect(read).toEqual({ body: body.subarray(0, 1000), overLimit: true });
  });

  test('a damaged compressed body ends the same, however it is chunked', () =>
    holds(
      fc.asyncProperty(
        oneOf(...ENCODERS).chain(([coding, encode]) =>
          fc.tuple(
            fc.constant(coding),
            mutated(
              bodies.map((body) => encode(body)),
              [],
            ),
          ),
        ),
        cutPoints,
        async ([coding, bytes], points) => {
          expect(await decode([coding], inChunks(bytes, points), 1e8)).toEqual(
            await decode([coding], [bytes], 1e8),
          );
        },
      ),
      100,
    ));

  test('the lenient reader gives the body, however it is framed and chunked', () =>
    holds(
      fc.property(messages, cutPoints, ({ body, bytes }, points) => {
        expect(receive(inChunks(bytes, points))).toMatchObject({
          status: 200,
          headers: { 'x-folded': ['a b'] },
          body,
          ending: 'end',
        });
      }),
      200,
    ));

  test('a damaged response ends in a known way, the same however it is chunked', () =>
    holds(
      fc.property(
        mutated(
          messages.map(({ bytes }) => bytes),
          ['\r\n', ':', '-1', 'ffffffffffffffffff', 'Content-Length: 3\r\n'],
        ),
        cutPoints,
        (bytes, points) => {
          const whole = receive([bytes]);
          expect(['end', 'protocol', 'ECONNRESET']).toContain(whole.ending);
          expect(receive(inChunks(bytes, points))).toEqual(whole);
        },
      ),
      300,
    ));
}
