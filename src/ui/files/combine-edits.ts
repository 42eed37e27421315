import { diff3Merge } from 'node-diff3';

export const CONFLICT_START = '<<<<<<< Your edit';

/** Two edits of one text as one. Where both changed the same lines, both versions stay, between git's markers. */
export function combineEdits(original: string, mine: string, theirs: string) {
  const regions = diff3Merge(mine.split('\n'), original.split('\n'), theirs.split('\n'), {
    excludeFalseConflicts: true,
  });
  const lines = regions.flatMap(({ ok, conflict }) =>
    conflict ? [CONFLICT_START, ...conflict.a, '=======', ...conflict.b, '>>>>>>> In the workspace'] : ok,
  );
  return lines.join('\n');
}
