// Reads `NAME=TYPE,OPTION:REST`. What comes out is still to be checked against the schema.
import { InvalidArgumentError } from 'commander';
import { splitSelector } from '../../settings/selector.js';

const SELECTOR_TYPE = /^(css|xpath|div[-_]id|div[-_]class)((?:,[^:]*)?):(.*)$/is;
const MATCH_TYPE = /^(contains|not-contains|regex)((?:,[^:]*)?):(.*)$/is;

const EXTRACTION_OPTIONS = new Map<string, object>([
  ['all', { all: true }],
  ...['text', 'visible-text', 'html', 'inner-html'].map((take) => [take, { take }] as const),
]);
const MATCH_OPTIONS = new Map<string, object>([
  ['text', { in: 'text' }],
  ['source', { in: 'source' }],
  ['case', { caseSensitive: true }],
  ['ignore-case', { caseSensitive: false }],
]);

function splitName(text: string, example: string): [name: string, rest: string] {
  const [, name, rest] = /^([^=:[/]+)=(.*)$/s.exec(text) ?? [];
  if (name !== undefined && rest !== undefined) return [name.trim(), rest];
  throw new InvalidArgumentError(`Begin with a name and =, as in ${example}`);
}

function optionsIn(listed: string, known: Map<string, object>): object {
  const takesAttribute = known === EXTRACTION_OPTIONS;
  const words = listed.split(',').slice(1);
  const chosen = words.map((word) => {
    const isAttribute = takesAttribute && word.startsWith('@');
    const option = isAttribute ? { attribute: word.slice(1) } : known.get(word);
    if (option !== undefined) return option;
    const choices = [...known.keys(), ...(takesAttribute ? ['@ATTRIBUTE'] : [])].join(', ');
    throw new InvalidArgumentError(`"${word}" is none of its options: ${choices}.`);
  });
  return Object.assign({}, ...chosen) as object;
}

export function extractionFromFlag(text: string): object {
  const [name, rest] = splitName(text, "'price=css:.price'");
  const [, type, options = '', selector] = SELECTOR_TYPE.exec(rest.trimStart()) ?? [];
  if (type === undefined) {
    const { language, source } = splitSelector(rest);
    return { name, type: language.toUpperCase(), selector: source };
  }
  const named = type.toUpperCase().replace('-', '_');
  return { name, type: named, selector, ...optionsIn(options, EXTRACTION_OPTIONS) };
}

export function matchFromFlag(text: string): object {
  const example = "'sold out=contains:Out of stock'";
  const [name, rest] = splitName(text, example);
  const [, type, options = '', pattern] = MATCH_TYPE.exec(rest) ?? [];
  if (type === undefined) {
    throw new InvalidArgumentError(
      `After the name comes contains:, not-contains: or regex:, as in ${example}`,
    );
  }
  return { name, type: type.toLowerCase(), pattern, ...optionsIn(options, MATCH_OPTIONS) };
}
