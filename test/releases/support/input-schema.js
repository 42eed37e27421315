import { z } from 'zod';

/** The JSON Schema of an input, with what zod leaves out although it narrows a field: a pipe's later stages, and refinements. */
export function inputSchemaOf(schema) {
  const { $schema: _, ...described } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const { type, out, checks = [] } = zodSchema.def;
      const later = type === 'pipe' && out.def.type !== 'transform' ? inputSchemaOf(out) : {};
      // An object's refinements are about several fields, of which some may be new.
      const own = type === 'object' ? [] : checks.filter((check) => check._zod.def.check === 'custom');
      const refinements = Math.max(own.length, jsonSchema.refinements ?? 0) + (later.refinements ?? 0);
      Object.assign(jsonSchema, later, refinements > 0 && { refinements });
    },
  });
  return described;
}
