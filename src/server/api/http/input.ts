import type { Context } from 'hono';
import { createMiddleware } from 'hono/factory';
import { z } from 'zod';
import { AppError } from '@/domain/error';

/**
 * Parses a request into `c.var.input`. The middleware exposes its schema, so that a test can compare it with the
 * released one.
 */
function inputFrom<Schema extends z.ZodType>(source: 'query' | 'body', schema: Schema, read: (c: Context) => unknown) {
  const middleware = createMiddleware<{ Variables: { input: z.output<Schema> } }>(async (c, next) => {
    c.set('input', schema.parse(await read(c)));
    await next();
  });
  return Object.assign(middleware, { source, schema });
}

/** A query holds only text, so a field of one of these types is converted first. */
const conversions: Partial<Record<string, z.ZodType>> = {
  integer: z.coerce.number(),
  number: z.coerce.number(),
  boolean: z.stringbool(),
};

export function queryInput<Schema extends z.ZodObject>(schema: Schema) {
  const needed = Object.entries(schema.shape).flatMap(([name, field]) => {
    const conversion = conversions[String(z.toJSONSchema(field, { io: 'input' }).type)];
    return conversion ? [[name, conversion.optional()]] : [];
  });
  const converted = z.looseObject(Object.fromEntries(needed));
  return inputFrom('query', schema, (c) => converted.parse(c.req.query()));
}

export const jsonInput = <Schema extends z.ZodType>(schema: Schema, refusal = 'The request body is not JSON.') =>
  inputFrom('body', schema, (c) =>
    c.req.json().catch(() => {
      throw new AppError('validation', refusal);
    }),
  );
