import { z } from 'zod';

export interface Tool<Name extends string = string, Result = unknown> {
  name: Name;
  description: string;
  schema: z.ZodObject;
  call(input: unknown): Promise<Result>;
}

export function tool<Name extends string, Schema extends z.ZodObject, Result>(
  name: Name,
  description: string,
  schema: Schema,
  run: (input: z.output<Schema>) => Promise<Result>,
): Tool<Name, Result> {
  return { name, description, schema, call: async (input) => run(schema.parse(input)) };
}

/** Every agent lists the tools as it starts, and waits for the answer. */
const inputSchemas = new WeakMap<z.ZodObject, object>();

function inputSchemaOf(schema: z.ZodObject) {
  // Some model providers refuse a schema that names its dialect.
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return inputSchema;
}

/** A tool as `tools/list` gives it. */
export function listingOf({ name, description, schema }: Tool) {
  const inputSchema = inputSchemas.get(schema) ?? inputSchemaOf(schema);
  inputSchemas.set(schema, inputSchema);
  return { name, description, inputSchema: { ...inputSchema, type: 'object' } };
}

export function alias<Name extends string, Result>(
  name: Name,
  description: string,
  original: Tool<string, Result>,
): Tool<Name, Result> {
  return { ...original, name, description };
}
