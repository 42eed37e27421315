import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { branchName } from './branch-name';

test('git accepts the branch of any title, and its name fits a file system', () => {
  const examples = ['a..b.lock', '修'.repeat(300), '𠮷'.repeat(150), '🐛', '-', '@{', 'HEAD/'].map((title) => [title]);
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 300 }), (title) => {
      const name = branchName(title, 'task_0123456789abcdef');
      expect(spawnSync('git', ['check-ref-format', `refs/heads/${name}`]).status).toBe(0);
      expect(Buffer.byteLength(name)).toBeLessThan(200);
      expect(name.endsWith('-89abcdef')).toBe(true);
    }),
    { examples, numRuns: 60 },
  );
});
