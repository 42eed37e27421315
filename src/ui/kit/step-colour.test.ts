import { expect, test } from 'vitest';
import { stepColour } from './step-colour';

test.each([
  ['bg-blue-500', '#3b82f6'],
  [' bg-neutral-400 ', '#737373'],
  ['#0aF', '#0aF'],
  ['#11223344', '#11223344'],
  ['', undefined],
  ['#12345', undefined],
  ['bg-constructor-500', undefined],
  ['url(picture.png)', undefined],
])('the colour of "%s" is %s', (color, css) => expect(stepColour(color)).toBe(css));
