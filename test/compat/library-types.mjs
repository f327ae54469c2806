// The types that the package's entries export, in the form that breaks.mjs compares.
import path from 'node:path';
import ts from 'typescript';
import { programOf } from '../../scripts/compiler.mjs';

const ENTRIES = { legwork: 'lib/index.ts', 'legwork/cdk': 'infra/index.ts' };
/** Types whose values a program makes, where it only reads those of the others. */
const SENT = /(?:Input|Options|Props)$/;
const CONTAINERS = /^(?:Array|ReadonlyArray|Promise|Generator|Iterable|IterableIterator)$/;
const { TypeFlags, SymbolFlags } = ts;
const PRIMITIVES = {
  string: TypeFlags.StringLike,
  number: TypeFlags.NumberLike,
  boolean: TypeFlags.BooleanLike,
  null: TypeFlags.Null,
  undefined: TypeFlags.Undefined | TypeFlags.Void,
};

const isForeign = (symbol) =>
  symbol.declarations?.every((node) => node.getSourceFile().fileName.includes('/node_modules/'));

function isPublic(symbol) {
  const flags = symbol.valueDeclaration ? ts.getCombinedModifierFlags(symbol.valueDeclaration) : 0;
  const isHidden = flags & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return !isHidden && !/^(?:#|__|prototype$)/.test(symbol.name) && !isForeign(symbol);
}

export function libraryInterface() {
  const program = programOf('scripts/tsconfig.build.json');
  const checker = program.getTypeChecker();
  const definitions = {};
  const names = new Map();

  const exported = Object.entries(ENTRIES).flatMap(([entry, file]) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(path.resolve(file)));
    return checker.getExportsOfModule(module).map((alias) => ({
      name: `${entry} ${alias.name}`,
      symbol: checker.getAliasedSymbol(alias),
    }));
  });

  /** Another package's type, or a class that no program can import. Only its name is kept. */
  function isOpaque(symbol) {
    if (symbol.flags & SymbolFlags.Class) return !exported.some((each) => each.symbol === symbol);
    return symbol.flags & SymbolFlags.Interface && isForeign(symbol);
  }

  function membersOf(members) {
    const properties = members.map(({ name, type }) => [name, shapeOf(type)]);
    const required = members.filter(({ isOptional }) => !isOptional).map(({ name }) => name);
    return { type: 'object', properties: Object.fromEntries(properties), required };
  }

  function functionOf(signature) {
    const parameters = signature.parameters.map((symbol, at) => ({
      name: String(at),
      type: checker.getTypeOfSymbol(symbol),
      isOptional: at >= signature.minArgumentCount,
    }));
    const gives = shapeOf(signature.getReturnType());
    return { type: 'function', takes: membersOf(parameters), gives };
  }

  function objectOf(type) {
    const properties = type.getProperties().filter(isPublic);
    const shape = membersOf(
      properties.map((symbol) => ({
        name: symbol.name,
        type: checker.getTypeOfSymbol(symbol),
        isOptional: symbol.flags & SymbolFlags.Optional,
      })),
    );
    const [signature] = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    const values = type.getStringIndexType();
    const additionalProperties = values && shapeOf(values);
    const isClass = Boolean(type.symbol?.flags & SymbolFlags.Class) || undefined;
    return { ...shape, isClass, additionalProperties, ...(signature && functionOf(signature)) };
  }

  function unionOf({ types }) {
    const words = types.filter((each) => each.isStringLiteral());
    const others = types.filter((each) => !words.includes(each)).map(shapeOf);
    const choice = { type: 'string', enum: words.map(({ value }) => value).sort() };
    const distinct = new Map(others.map((shape) => [JSON.stringify(shape), shape]));
    return { anyOf: [...distinct.values(), ...(words.length > 0 ? [choice] : [])] };
  }

  function spelledOut(type) {
    if (type.isUnion()) return unionOf(type);
    const name = type.symbol?.name ?? '';
    if (checker.isTupleType(type))
      return { type: 'Array', items: shapeOf(type.getNumberIndexType()) };
    if (CONTAINERS.test(name)) {
      const items = shapeOf(checker.getTypeArguments(type)[0]);
      return { type: name.replace('Readonly', ''), items };
    }
    return type.symbol && isOpaque(type.symbol) ? { type: name } : objectOf(type);
  }

  function shapeOf(type) {
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.TypeParameter)) return {};
    if (type.isStringLiteral()) return { type: 'string', const: type.value };
    const primitive = Object.keys(PRIMITIVES).find((name) => type.flags & PRIMITIVES[name]);
    if (primitive) return { type: primitive };
    const label = (type.aliasSymbol ?? type.symbol)?.name ?? '__';
    const isNamed = !label.startsWith('__') && !CONTAINERS.test(label);
    if (!isNamed) return spelledOut(type);
    // A named type is spelled out once, which also ends a recursive one.
    if (!names.has(type)) {
      let name = label;
      for (let twin = 2; name in definitions; twin += 1) name = `${label}${twin}`;
      names.set(type, name);
      definitions[name] = null;
      definitions[name] = spelledOut(type);
    }
    return { $ref: names.get(type) };
  }

  const entries = exported.map(({ name, symbol }) => {
    const isValue = symbol.flags & SymbolFlags.Value;
    const type = checker[isValue ? 'getTypeOfSymbol' : 'getDeclaredTypeOfSymbol'](symbol);
    return [name, { ...shapeOf(type), isSent: SENT.test(name) || undefined }];
  });
  return { entries: Object.fromEntries(entries), definitions };
}
