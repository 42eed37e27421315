import { basename } from 'node:path';
import type { Check } from '@/domain/check';
import type { ChangedFile } from '@/domain/diff';
import type { Change, Violation } from '@/domain/evidence';
import type { Trees } from '@/host/host';
import { isTestFile } from './test-files';
import type { TreeState } from './tree-state';
import { violationsIn } from './violations';

const LISTED = 50;

/** What the work changed, and which of that a person has to look at because it could bend the checks. */
export async function inspect(trees: Trees, { parts }: TreeState, checks: Check[], { isSubtask = false } = {}) {
  const files: ChangedFile[] = [];
  const commits: Change['commits'] = [];
  const violations: Violation[] = [];
  for (const part of parts) {
    const { checkout, store, head } = part;
    const prefix = parts.length > 1 ? `${basename(part.path)}/` : '';
    const changed = await trees.changedFiles(store, { from: part.base, to: part.tree });
    files.push(...changed.map((file) => ({ ...file, path: prefix + file.path })));
    if (head) commits.push(...(await trees.commits(store, { from: part.base, to: head }, LISTED)));
    // A subtask begins with its parent's work, which has passed no gate.
    const base = (isSubtask && checkout && (await trees.branchPoint(store, part.base, checkout.baseRef))) || part.base;
    const suspect = base === part.base ? changed : await trees.changedFiles(store, { from: base, to: part.tree });
    violations.push(...(await violationsIn(trees, { ...part, base }, suspect, checks, prefix)));
  }
  const sum = (side: 'added' | 'removed') => files.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0);
  const pathsOf = (some: ChangedFile[]) => some.slice(0, LISTED).map(({ path }) => path);
  const change: Change = {
    files: files.length,
    added: sum('added'),
    removed: sum('removed'),
    paths: pathsOf(files),
    changedTests: pathsOf(files.filter(({ status, path }) => status === 'modified' && isTestFile(path))),
    commits,
  };
  return { change, violations };
}
