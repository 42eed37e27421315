// Says where a later surface would break a program that was written against a released one. Additions break nothing.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';

const LOWER_BOUNDS = ['minimum', 'minLength', 'minItems'];
const UPPER_BOUNDS = ['maximum', 'maxLength', 'maxItems'];
const RULES = ['pattern', 'format', 'multipleOf', 'allOf', 'not', 'prefixItems'];

const typeOf = (value) => (value === null ? 'null' : typeof value);
const describe = (variant) => ('const' in variant ? JSON.stringify(variant.const) : (variant.type ?? 'any value'));

/** A schema as a list of alternatives, each of one type or one value. */
function variantsOf({ anyOf, oneOf, enum: values, ...schema }) {
  if (anyOf ?? oneOf) return (anyOf ?? oneOf).flatMap(variantsOf);
  if (values) return values.map((value) => ({ type: typeOf(value), const: value }));
  if ('const' in schema) return [{ type: typeOf(schema.const), const: schema.const }];
  return [schema.type].flat().map((type) => ({ ...schema, type }));
}

/** The breaks against the later variant that comes closest, by preference one with the same tag. Null if there is none. */
function closest(before, variants, breaksAgainst) {
  const tags = Object.entries(before.properties ?? {}).filter(([, field]) => 'const' in field);
  const alike = variants.filter(({ properties }) =>
    tags.every(([name, tag]) => properties?.[name]?.const === tag.const),
  );
  return (alike.length > 0 ? alike : variants).map(breaksAgainst).sort((a, b) => a.length - b.length)[0] ?? null;
}

/** A bound that leaves out its own value counts as one that lies just within it. */
function boundOf(schema, name) {
  if (name === 'minimum' && 'exclusiveMinimum' in schema) return schema.exclusiveMinimum + 1e-6;
  if (name === 'maximum' && 'exclusiveMaximum' in schema) return schema.exclusiveMaximum - 1e-6;
  return schema[name];
}

function inputBreaks(released, now, path) {
  const breaks = variantsOf(released).flatMap((before) => {
    const takesIt = (after) =>
      (!after.type || after.type === before.type || (after.type === 'number' && before.type === 'integer')) &&
      (!('const' in after) || after.const === before.const);
    const found = closest(before, variantsOf(now).filter(takesIt), (after) => inputVariantBreaks(before, after, path));
    return found ?? [`${path} no longer takes ${describe(before)}`];
  });
  if ('default' in released && !isDeepStrictEqual(released.default, now.default))
    breaks.push(`${path} no longer defaults to ${JSON.stringify(released.default)}`);
  return breaks;
}

function inputVariantBreaks(before, after, path) {
  if (!after.type) return [];
  if ('const' in before) {
    const isTaken = 'const' in after || z.fromJSONSchema(after).safeParse(before.const).success;
    return isTaken ? [] : [`${path} no longer takes ${describe(before)}`];
  }
  const stricter = [
    ...LOWER_BOUNDS.filter((bound) => boundOf(after, bound) > (boundOf(before, bound) ?? -Infinity)),
    ...UPPER_BOUNDS.filter((bound) => boundOf(after, bound) < (boundOf(before, bound) ?? Infinity)),
    ...RULES.filter((rule) => rule in after && !isDeepStrictEqual(before[rule], after[rule])),
  ];
  const breaks = stricter.map((rule) => `${path} has a stricter ${rule}: ${JSON.stringify(boundOf(after, rule))}`);
  if (after.refinements > (before.refinements ?? 0)) breaks.push(`${path} has a new refinement`);

  for (const [name, field] of Object.entries(before.properties ?? {})) {
    const later = after.properties?.[name];
    breaks.push(...(later ? inputBreaks(field, later, `${path}.${name}`) : [`${path}.${name} is gone`]));
  }
  for (const name of after.required ?? [])
    if (!before.required?.includes(name)) breaks.push(`${path}.${name} is now required`);
  if (after.additionalProperties === false && before.additionalProperties !== false)
    breaks.push(`${path} now refuses unknown fields`);
  for (const part of ['items', 'propertyNames', 'additionalProperties'])
    if (after[part] && before[part] !== false)
      breaks.push(...inputBreaks(before[part] ?? {}, after[part], `${path}[]`));
  return breaks;
}

function outputBreaks(released, now, path) {
  const [earlier, later] = [variantsOf(released), variantsOf(now)];
  // Nothing was promised of a value that was unknown, or absent.
  if (earlier.length === 0 || earlier.some(({ type }) => !type)) return [];

  const lost = earlier.flatMap((before) => {
    const givesIt = (after) =>
      after.type === before.type && !('const' in after && 'const' in before && after.const !== before.const);
    const found = closest(before, later.filter(givesIt), (after) => outputVariantBreaks(before, after, path));
    // A value that is never null any more troubles no reader.
    return found ?? (before.type === 'null' ? [] : [`${path} is never ${describe(before)} any more`]);
  });
  const strange = later
    .filter(({ type }) => !earlier.some((before) => before.type === type))
    .map(({ type = 'any value' }) => `${path} can now be ${type}`);
  return [...lost, ...strange, ...sharedFieldBreaks(earlier, later, path)];
}

/** A reader does not ask which kind of object it has before it reads what every kind had. New kinds must have that too. */
function sharedFieldBreaks(earlier, later, path) {
  const [before, after] = [earlier, later].map((variants) => variants.filter(({ type }) => type === 'object'));
  if (before.length === 0 || after.length < 2) return [];
  const isInAll = (variants, name) => variants.every(({ required }) => required?.includes(name));
  const fieldOf = (variants, name) => ({ anyOf: variants.map(({ properties }) => properties[name]) });
  return (before[0].required ?? [])
    .filter((name) => isInAll(before, name))
    .flatMap((name) =>
      isInAll(after, name)
        ? outputBreaks(fieldOf(before, name), fieldOf(after, name), `${path}.${name}`)
        : `${path}.${name} can now be absent`,
    );
}

function outputVariantBreaks(before, after, path) {
  const breaks = [];
  for (const [name, field] of Object.entries(before.properties ?? {})) {
    const later = after.properties[name];
    if (!later) breaks.push(`${path}.${name} is gone`);
    else breaks.push(...outputBreaks(field, later, `${path}.${name}`));
    if (later && before.required?.includes(name) && !after.required?.includes(name))
      breaks.push(`${path}.${name} can now be absent`);
  }
  for (const part of ['items', 'additionalProperties'])
    if (before[part]) breaks.push(...outputBreaks(before[part], after[part] ?? {}, `${path}[]`));
  return breaks;
}

function entryBreaks(released, now) {
  if (!now) return ['is gone'];
  const breaks = released.kind === now.kind ? [] : [`was ${released.kind}, and is now ${now.kind}`];
  if (released.input) breaks.push(...inputBreaks(released.input, now.input ?? { type: 'object' }, 'input'));
  if (now.needsInput && !released.needsInput) breaks.push('now needs an input');
  if (released.output) breaks.push(...outputBreaks(released.output, now.output ?? { anyOf: [] }, 'output'));
  return [...new Set(breaks)];
}

/** What a path's parameter is called is nothing to a caller. */
const addressOf = ({ name }) => name.replace(/\/(:\w+|\[\w+\])/g, '/:');

export function surfaceBreaks(released, now) {
  const byAddress = new Map(now.map((entry) => [addressOf(entry), entry]));
  return released.flatMap((entry) =>
    entryBreaks(entry, byAddress.get(addressOf(entry))).map((text) => `${entry.name}: ${text}`),
  );
}
