// The HTTP API, the MCP tools and the commands in the form that breaks.mjs compares.
import fs from 'node:fs';

const PROSE = ['description', 'title', 'examples', '$schema', 'default', 'pattern', 'format'];

function objectOf(members) {
  return {
    type: 'object',
    properties: Object.fromEntries(members.map(({ name, schema }) => [name, schema])),
    required: members.filter((member) => member.required).map(({ name }) => name),
  };
}

function byMediaType({ content = {}, required = false } = {}) {
  return Object.entries(content).map(([name, { schema = {} }]) => ({ name, schema, required }));
}

function operationOf({ operationId, parameters = [], requestBody, responses }) {
  const successes = Object.entries(responses).filter(([status]) => status < 400);
  const replies = successes.map(([name, reply]) => ({
    name,
    schema: objectOf(byMediaType(reply)),
  }));
  return {
    type: 'function',
    // Generated clients name their methods after it.
    const: operationId,
    takes: objectOf([...parameters, ...byMediaType(requestBody)]),
    gives: objectOf(replies),
  };
}

export function apiInterfaceOf({ paths, components }) {
  const entries = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, each]) => [`${method} ${path}`, operationOf(each)]),
  );
  return { entries: Object.fromEntries(entries), definitions: components.schemas };
}

export function mcpInterfaceOf(tools) {
  const entries = tools.map(({ name, inputSchema, outputSchema }) => [
    name,
    { type: 'function', takes: inputSchema, gives: outputSchema },
  ]);
  const schemas = tools.flatMap(({ inputSchema, outputSchema }) => [inputSchema, outputSchema]);
  const definitions = Object.assign({}, ...schemas.map((schema) => schema.$defs));
  return { entries: Object.fromEntries(entries), definitions };
}

function commandsUnder(command, name) {
  const flags = command.options.flatMap((option) =>
    [option.long, option.short].filter(Boolean).map((flag) => ({
      name: flag,
      required: option.mandatory,
      schema: { type: option.required ? 'string' : 'boolean', enum: option.argChoices },
    })),
  );
  const operands = command.registeredArguments.map(({ required }, at) => ({
    name: `operand ${at + 1}`,
    required,
    schema: { type: 'string' },
  }));
  return [
    [name, { type: 'function', takes: objectOf([...operands, ...flags]) }],
    ...command.commands.flatMap((each) => commandsUnder(each, `${name} ${each.name()}`)),
  ];
}

export function commandInterfaceOf(program) {
  return { entries: Object.fromEntries(commandsUnder(program, 'legwork')), definitions: {} };
}

const fileOf = (name) => new URL(`interfaces/${name}.json`, import.meta.url);

export function readReleased(name) {
  return JSON.parse(fs.readFileSync(fileOf(name), 'utf8'));
}

/** A line an entry, so that a diff shows which have changed. */
export function writeReleased(name, { entries, definitions }) {
  const isProse = (key, value) => PROSE.includes(key) && typeof value !== 'object';
  const bare = (schema) =>
    JSON.stringify(schema, (key, value) => (isProse(key, value) ? undefined : value));
  const lines = (schemas) =>
    Object.keys(schemas)
      .sort()
      .map((key) => `${JSON.stringify(key)}: ${bare(schemas[key])}`)
      .join(',\n');
  const text = `{"entries": {\n${lines(entries)}\n},\n"definitions": {\n${lines(definitions)}\n}}\n`;
  fs.writeFileSync(fileOf(name), text);
}
