import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { inputSchemaOf } from './support/input-schema.js';
import { surfaceBreaks } from './support/surface-breaks.js';

const breaksBetween = (before, after) =>
  surfaceBreaks([{ name: 'it', ...before }], [{ name: 'it', ...after }]).map((text) => text.replace('it: ', ''));

const text = z.string();
const kind = (name, fields) => z.object({ kind: z.literal(name), ...fields });
const kinds = (...variants) => z.discriminatedUnion('kind', variants);

test('an entry that is gone, changes its kind or begins to need an input is a break', () => {
  expect(surfaceBreaks([{ name: 'old' }], [{ name: 'new' }])).toEqual(['old: is gone']);
  expect(surfaceBreaks([{ name: 'GET /files/:id' }], [{ name: 'GET /files/:fileId' }])).toEqual([]);
  expect(breaksBetween({ kind: 'query' }, { kind: 'mutation' })).toEqual(['was query, and is now mutation']);
  expect(breaksBetween({ needsInput: false }, { needsInput: true })).toEqual(['now needs an input']);
});

describe('an input', () => {
  const breaksOf = (before, after) =>
    breaksBetween({ input: inputSchemaOf(z.object(before)) }, { input: inputSchemaOf(z.object(after)) });

  test.for([
    ['input.a is gone', { a: text.optional() }, {}],
    ['input.a is now required', { a: text.optional() }, { a: text }],
    ['input.b is now required', { a: text }, { a: text, b: text }],
    ['input.a no longer takes null', { a: text.nullable() }, { a: text }],
    ['input.a no longer takes number', { a: z.number() }, { a: z.int() }],
    ['input.a no longer takes string', { a: text }, { a: z.enum(['x']) }],
    ['input.a no longer takes "y"', { a: z.enum(['x', 'y']) }, { a: z.enum(['x']) }],
    ['input.a no longer takes "long"', { a: z.enum(['x', 'long']) }, { a: text.max(3) }],
    ['input.a has a stricter minimum: 1', { a: z.number().positive() }, { a: z.number().min(1) }],
    ['input.a no longer defaults to 5', { a: z.int().default(5) }, { a: z.int().default(6) }],
    ['input.a has a stricter maxLength: 9', { a: text.max(10) }, { a: text.max(9) }],
    ['input.a has a stricter minLength: 2', { a: text.pipe(text.min(1)) }, { a: text.pipe(text.min(2)) }],
    ['input.a has a stricter pattern: "^x"', { a: text }, { a: text.regex(/^x/) }],
    ['input.a has a new refinement', { a: text.refine(Boolean) }, { a: text.refine(Boolean).refine(Boolean) }],
    ['input.a now refuses unknown fields', { a: z.object({}) }, { a: z.strictObject({}) }],
    ['input.a[].b is gone', { a: z.array(z.object({ b: text })) }, { a: z.array(z.object({})) }],
    [
      'input.a[] no longer takes "y"',
      { a: z.partialRecord(z.enum(['x', 'y']), text) },
      { a: z.partialRecord(z.enum(['x']), text) },
    ],
    ['input.a.kind no longer takes "y"', { a: kinds(kind('x'), kind('y')) }, { a: kinds(kind('x')) }],
    ['input.a.b is gone', { a: kinds(kind('x'), kind('y', { b: text })) }, { a: kinds(kind('y'), kind('x')) }],
  ])('breaks when %s', ([expected, before, after]) => {
    expect(breaksOf(before, after)).toEqual([expected]);
  });

  test('can take more', () => {
    const before = { a: text.max(5), b: z.int(), c: z.enum(['x']), d: kinds(kind('x')), g: z.number().positive() };
    const after = {
      a: text.max(6).nullish(),
      b: z.number(),
      c: text.max(9),
      d: kinds(kind('y'), kind('x', { e: text.optional() })),
      f: text.default(''),
      g: z.number().min(0),
    };
    expect(breaksOf(before, after)).toEqual([]);
  });
});

describe('an output', () => {
  const outputOf = (fields) => ({ output: z.toJSONSchema(z.looseObject(fields)) });
  const breaksOf = (before, after) => breaksBetween(outputOf(before), outputOf(after));

  test.for([
    ['output.a is gone', { a: text.optional(), b: text }, { b: text }],
    ['output.a can now be absent', { a: text }, { a: text.optional() }],
    ['output.a can now be null', { a: text }, { a: text.nullable() }],
    ['output.a is never "y" any more', { a: z.enum(['x', 'y']) }, { a: z.enum(['x', 'z']) }],
    ['output.a[].b is gone', { a: z.array(z.object({ b: text })) }, { a: z.array(z.object({ c: text })) }],
    [
      'output.a.b can now be null',
      { a: kind('x', { b: text }) },
      { a: kinds(kind('x', { b: text }), kind('y', { b: z.null() })) },
    ],
    ['output.a.b can now be absent', { a: kind('x', { b: text }) }, { a: kinds(kind('x', { b: text }), kind('y')) }],
  ])('breaks when %s', ([expected, before, after]) => {
    expect(breaksOf(before, after)).toEqual([expected]);
  });

  test('can give more, and be surer', () => {
    const before = { a: text.nullish(), b: z.enum(['x']), c: kinds(kind('x', { d: text }), kind('y')) };
    const after = { a: text, b: z.enum(['x', 'y']), c: kinds(kind('z'), kind('y'), kind('x', { d: text })), e: text };
    expect(breaksOf(before, after)).toEqual([]);
  });
});
