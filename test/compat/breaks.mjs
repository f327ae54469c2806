// Finds what breaks a program that was written against an earlier interface. An interface is JSON
// Schema with one more type: { type: 'function', takes, gives }.

const LEAST = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];
const MOST = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];

/** The schema as a list of plain ones, each of one type. */
function alternativesOf(schema, definitions) {
  if (schema.$ref) return alternativesOf(definitions[schema.$ref.split('/').at(-1)], definitions);
  const { anyOf, oneOf, allOf, type } = schema;
  const within = (anyOf ?? oneOf ?? allOf)?.flatMap((each) => alternativesOf(each, definitions));
  if (allOf) {
    const properties = Object.assign({}, ...within.map((each) => each.properties));
    const required = within.flatMap((each) => each.required ?? []);
    return [{ ...Object.assign({}, ...within), properties, required }];
  }
  return within ?? [type].flat().map((each) => ({ ...schema, type: each }));
}

const valuesOf = (schema) => schema.enum ?? ('const' in schema ? [schema.const] : undefined);

function holdsType(wide, narrow) {
  return [undefined, narrow.type, narrow.type === 'integer' && 'number'].includes(wide.type);
}

function tightenedBounds(before, after) {
  return [
    ...LEAST.filter((bound) => after[bound] > (before[bound] ?? -Infinity)),
    ...MOST.filter((bound) => after[bound] < (before[bound] ?? Infinity)),
  ];
}

/** A line for each break. What a program sends may widen, and what it gets may grow. */
export function breaksBetween(released, present) {
  const entered = [];

  function compareProperties(before, after, isSent, path) {
    const [had, has] = [before.properties ?? {}, after.properties ?? {}];
    const [stricter, looser] = isSent ? [after, before] : [before, after];
    const unmet = (stricter.required ?? []).filter((name) => !looser.required?.includes(name));
    return [
      ...Object.keys(had).flatMap((name) =>
        name in has
          ? compare(had[name], has[name], isSent, `${path}.${name}`)
          : `${path}.${name} is gone`,
      ),
      ...unmet
        .filter((name) => name in has)
        .map((name) => `${path}.${name} ${isSent ? 'is now required' : 'may now be absent'}`),
    ];
  }

  function comparePlain(before, after, isHandedIn, path) {
    // A program only hands on the instances that it got from us.
    const isSent = isHandedIn && !after.isClass;
    const below = (key, isSentThere, suffix) =>
      typeof before[key] === 'object' && typeof after[key] === 'object'
        ? compare(before[key], after[key], isSentThere, path + suffix)
        : [];
    const [had, has] = [valuesOf(before), valuesOf(after)];
    const lost = has ? (had?.filter((value) => !has.includes(value)) ?? []) : [];
    const tightened = isSent ? tightenedBounds(before, after) : [];
    return [
      ...lost.map((value) => `${path} has lost the value ${JSON.stringify(value)}`),
      ...(isSent && has && !had ? [`${path} now takes only some values`] : []),
      ...tightened.map((bound) => `${path} has a tighter ${bound}`),
      ...compareProperties(before, after, isSent, path),
      ...below('items', isSent, '[]'),
      ...below('additionalProperties', isSent, '.*'),
      ...below('takes', !isSent, ' takes'),
      ...below('gives', isSent, ' gives'),
    ];
  }

  function compare(before, after, isSent, path) {
    // A recursive type leads back to a pair that is being compared.
    if (entered.some((pair) => pair.before === before && pair.after === after)) return [];
    entered.push({ before, after });
    const had = alternativesOf(before, released.definitions);
    const has = alternativesOf(after, present.definitions);
    const [narrow, wide] = isSent ? [had, has] : [has, had];
    const breaks = narrow.flatMap((one) => {
      const tries = wide
        .filter((other) => holdsType(other, one))
        .map((other) => comparePlain(...(isSent ? [one, other] : [other, one]), isSent, path));
      const unheld = `${path} ${isSent ? 'no longer takes' : 'may now be'} ${one.type ?? 'anything'}`;
      return tries.sort((a, b) => a.length - b.length)[0] ?? unheld;
    });
    entered.pop();
    return breaks;
  }

  return Object.entries(released.entries).flatMap(([name, before]) =>
    name in present.entries
      ? compare(before, present.entries[name], before.isSent === true, name)
      : `${name} is gone`,
  );
}
