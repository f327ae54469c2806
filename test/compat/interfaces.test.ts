import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { buildProgram } from '../../lib/cli/program.js';
import { overHttp } from '../mcp/assistant.js';
import { serveApi } from '../support/api.js';
import { breaksBetween } from './breaks.mjs';
import { apiInterfaceOf, commandInterfaceOf, mcpInterfaceOf, readReleased } from './interfaces.mjs';
import { libraryInterface } from './library-types.mjs';

describe('nothing that was released breaks', () => {
  let server;
  beforeAll(async () => (server = await serveApi()));
  afterAll(() => server.close());

  test('in the HTTP API', async () => {
    const document = await (await fetch(`${server.url}/v1/openapi.json`)).json();
    expect(breaksBetween(readReleased('api'), apiInterfaceOf(document))).toEqual([]);
  });

  test('in the MCP tools', async () => {
    const { client, tools } = await overHttp(server.url, await server.keyFor());
    await client.close();
    expect(breaksBetween(readReleased('mcp'), mcpInterfaceOf(tools))).toEqual([]);
  });

  test("in the library's types", () => {
    expect(breaksBetween(readReleased('library'), libraryInterface())).toEqual([]);
  });

  test('in the commands', () => {
    const present = commandInterfaceOf(buildProgram(() => {}));
    expect(breaksBetween(readReleased('commands'), present)).toEqual([]);
  });
});

describe('what counts as a break', () => {
  const [text, number] = [{ type: 'string' }, { type: 'number' }];
  const holding = (properties, ...required) => ({ type: 'object', properties, required });
  const oneOf = (...values) => ({ ...text, enum: values });
  const breaks = (side, before, after) =>
    breaksBetween(
      { entries: { f: { type: 'function', [side]: before } } },
      { entries: { f: { type: 'function', [side]: after } } },
    );

  // prettier-ignore
  test.each([
    ['takes', holding({ a: text }), holding({}), 'f takes.a is gone'],
    ['takes', holding({}), holding({ a: text }, 'a'), 'f takes.a is now required'],
    ['takes', { type: ['string', 'null'] }, text, 'f takes no longer takes null'],
    ['takes', number, { type: 'integer' }, 'f takes no longer takes number'],
    ['takes', oneOf('a', 'b'), oneOf('a'), 'f takes has lost the value "b"'],
    ['takes', text, oneOf('a'), 'f takes now takes only some values'],
    ['takes', { ...number, maximum: 9 }, { ...number, maximum: 8 }, 'f takes has a tighter maximum'],
    ['takes', { type: 'function', takes: text }, { type: 'function', takes: {} }, 'f takes takes may now be anything'],
    ['gives', holding({ a: text }, 'a'), holding({ a: text }), 'f gives.a may now be absent'],
    ['gives', text, { anyOf: [text, { type: 'null' }] }, 'f gives may now be null'],
    ['gives', { type: 'array', items: text }, { type: 'array', items: number }, 'f gives[] may now be number'],
    ['gives', oneOf('a'), oneOf('b'), 'f gives has lost the value "a"'],
  ])('%s: %j to %j', (side, before, after, line) => {
    expect(breaks(side, before, after)).toEqual([line]);
  });

  test.each([
    ['takes', holding({ a: text }, 'a'), holding({ a: text, b: text })],
    ['takes', { type: 'integer', maximum: 8 }, { type: ['number', 'null'] }],
    ['gives', holding({ a: text }), holding({ a: text, b: text }, 'a', 'b')],
    ['gives', oneOf('a'), oneOf('a', 'b')],
  ])('not %s: %j to %j', (side, before, after) => {
    expect(breaks(side, before, after)).toEqual([]);
  });

  test.each(['api', 'mcp', 'commands', 'library'])('the %s snapshot guards its entries', (name) => {
    const released = readReleased(name);
    const [first] = Object.keys(released.entries);
    const without = { ...released, entries: { ...released.entries } };
    delete without.entries[first];
    expect(breaksBetween(released, without)).toEqual([`${first} is gone`]);
  });
});
