// Outputs have no schemas at run time, so they are taken from the compiler: every field, also of rare replies.
import { resolve } from 'node:path';
import { API, SymbolFlags, TypeFlags } from 'typescript/sync';

const FOLDER = resolve('test/releases/support');
const ABSENT = TypeFlags.Undefined | TypeFlags.Void | TypeFlags.Never;
const PRIMITIVES = [
  [TypeFlags.StringLike, 'string'],
  [TypeFlags.NumberLike, 'number'],
  [TypeFlags.BooleanLike, 'boolean'],
  [TypeFlags.Null, 'null'],
];

const membersOf = (type) => (type.isUnionType() ? type.getTypes() : [type]).map((member) => member.getReducedType());

/** A JSON Schema of what JSON makes of a type. One that holds itself is described once, and then left open. */
function schemaOf(checker, type, outer = []) {
  const members = membersOf(type).filter(({ flags }) => !(flags & ABSENT));
  const schemas = members.map((member) => (outer.includes(member.id) ? {} : memberSchema(checker, member, outer)));
  if (schemas.length === 1) return schemas[0];
  const areValues = schemas.length > 0 && schemas.every((schema) => 'const' in schema);
  return areValues ? { enum: schemas.map((schema) => schema.const) } : { anyOf: schemas };
}

function memberSchema(checker, type, outer) {
  if (type.isErrorType()) throw new Error('An output has a type error. Run "npm run typecheck".');
  if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return {};
  if (type.isLiteralType()) return { const: type.value };
  const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
  if (primitive) return { type: primitive[1] };
  if (type.getSymbol()?.name === 'Date') return { type: 'string' };

  const inner = (part) => schemaOf(checker, part, [...outer, type.id]);
  if (checker.isArrayLikeType(type)) return { type: 'array', items: inner(type.getNumberIndexType()) };
  const schema = { type: 'object', properties: {}, required: [] };
  for (const property of type.getProperties()) {
    const value = checker.getTypeOfSymbol(property);
    const absences = membersOf(value).map(({ flags }) => Boolean(flags & ABSENT));
    if (!absences.includes(false)) continue;
    schema.properties[property.name] = inner(value);
    if (!absences.includes(true) && !(property.flags & SymbolFlags.Optional)) schema.required.push(property.name);
  }
  const values = type.getStringIndexType();
  return values ? { ...schema, additionalProperties: inner(values) } : schema;
}

export function readOutputSchemas() {
  const api = new API({ cwd: FOLDER });
  try {
    const [{ checker }] = api.createSnapshot({ openProjects: [`${FOLDER}/tsconfig.json`] }).getProjects();
    const [exported] = checker.getExportsOfModule(checker.getSymbolOfSourceFile(`${FOLDER}/outputs.ts`));
    const entries = checker.getDeclaredTypeOfSymbol(exported).getProperties();
    return Object.fromEntries(entries.map((entry) => [entry.name, schemaOf(checker, checker.getTypeOfSymbol(entry))]));
  } finally {
    api.close();
  }
}
