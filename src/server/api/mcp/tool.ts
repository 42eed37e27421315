import { z } from 'zod';

export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
  call(input: unknown): Promise<unknown>;
}

export function tool<Schema extends z.ZodObject>(
  name: string,
  description: string,
  schema: Schema,
  run: (input: z.output<Schema>) => Promise<unknown>,
): Tool {
  // Some model providers refuse a schema that names its dialect.
  const { $schema: _, ...inputSchema } = z.toJSONSchema(schema, { io: 'input' });
  return {
    name,
    description,
    inputSchema: { ...inputSchema, type: 'object' },
    call: async (input) => run(schema.parse(input)),
  };
}
