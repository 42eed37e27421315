import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONFLICT_START, combineEdits } from './combine-edits';

test('no line that either side wrote is lost, and none that both kept', () => {
  const fate = fc.constantFrom('kept', 'kept', 'changed', 'removed', 'followed');
  fc.assert(
    fc.property(fc.array(fc.record({ mine: fate, theirs: fate }), { minLength: 1 }), (fates) => {
      const original = fates.map((_, index) => `line ${index}`);
      const editBy = (side: 'mine' | 'theirs') =>
        fates.flatMap((each, index) => {
          const [old, written] = [`line ${index}`, `${side} ${index}`];
          return { kept: [old], changed: [written], removed: [], followed: [old, written] }[each[side]];
        });
      const [mine, theirs] = [editBy('mine'), editBy('theirs')];
      const wanted = [...mine, ...theirs].filter(
        (line) => !original.includes(line) || (mine.includes(line) && theirs.includes(line)),
      );
      const combined = combineEdits(original.join('\n'), mine.join('\n'), theirs.join('\n'));
      expect(combined.split('\n')).toEqual(expect.arrayContaining(wanted));
    }),
  );
});

test('markers stand only where the two changed the same lines differently', () => {
  expect(combineEdits('a\nb\nc', 'A\nb\nc', 'a\nb\nC')).toBe('A\nb\nC');
  expect(combineEdits('a\nb', 'A\nb', 'A\nb')).toBe('A\nb');
  expect(combineEdits('a\nb', 'mine\nb', 'theirs\nb')).toBe(
    `${CONFLICT_START}\nmine\n=======\ntheirs\n>>>>>>> In the workspace\nb`,
  );
});
