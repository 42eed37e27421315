import { expect, test } from 'vitest';
import { problemsWith } from './form-answers';

const choices = ['a', 'b'].map((value) => ({ value, label: value }));
const problemsOf = (shape, value) =>
  problemsWith([{ id: 'x', label: '', required: true, secret: false, ...shape }], { x: value });

test.each([
  [{ type: 'text', max: 2 }, ['😀😀'], ['', 'abc', 1]],
  [{ type: 'text', format: 'email' }, ['a@b.c'], ['a', 'a b@c']],
  [{ type: 'text', format: 'uri' }, ['https://a.invalid/'], ['a.invalid']],
  [{ type: 'text', format: 'date' }, ['2028-02-29'], ['2030-02-30', '2030-13-01', '1/2/2030']],
  [{ type: 'text', format: 'date-time' }, ['2030-01-31T09:00:00+02:00'], ['2030-01-31', '2030-01-31T25:00:00Z']],
  [{ type: 'number', min: 0 }, [0, 1.5], [-1, '1', Number.NaN]],
  [{ type: 'integer' }, [-3], [1.5, true]],
  [{ type: 'boolean' }, [false], ['false', 0]],
  [{ type: 'one', choices }, ['a'], ['c', ['a']]],
  [{ type: 'many', choices, min: 1 }, [['b', 'a']], [[], 'a', ['a', 'a'], ['c']]],
])('%j takes %j, and not %j', (shape, taken, refused) => {
  for (const value of taken) expect(problemsOf(shape, value)).toEqual([]);
  for (const value of refused) expect(problemsOf(shape, value)).toHaveLength(1);
});

test('a field named like something that every object has is still empty', () => {
  const field = { id: 'constructor', label: 'Maker', type: 'text', secret: false };
  expect(problemsWith([{ ...field, required: false }], {})).toEqual([]);
  expect(problemsWith([{ ...field, required: true }], {})).toEqual(['"Maker" needs an answer.']);
});
