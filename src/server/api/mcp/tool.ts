import { z } from 'zod';

export interface Tool<Name extends string = string, Result = unknown> {
  name: Name;
  description: string;
  inputSchema: { type: 'object' };
  call(input: unknown): Promise<Result>;
}

export function tool<Name extends string, Schema extends z.ZodObject, Result>(
  name: Name,
  description: string,
  schema: Schema,
  run: (input: z.output<Schema>) => Promise<Result>,
): Tool<Name, Result> {
  // Some model providers refuse a schema that names its dialect.
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return {
    name,
    description,
    inputSchema: { ...inputSchema, type: 'object' },
    call: async (input) => run(schema.parse(input)),
  };
}

export function alias<Name extends string, Result>(
  name: Name,
  description: string,
  original: Tool<string, Result>,
): Tool<Name, Result> {
  return { ...original, name, description };
}
