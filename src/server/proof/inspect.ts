import type { Check } from '@/domain/check';
import { isDependencyFile } from '@/domain/dependency-files';
import type { Change } from '@/domain/evidence';
import type { Trees } from '@/host/host';
import { violationsIn } from './tampering/violations';
import type { TreeState } from './tree-state';
import { type PartWork, readWork, withTrustedBases } from './work';

const LISTED = 50;

async function describeChange(trees: Trees, work: PartWork[]): Promise<Change> {
  const listCommits = ({ store, base, head }: PartWork) =>
    head && head !== base ? trees.commits(store, { from: base, to: head }, LISTED) : [];
  const commits = await Promise.all(work.map(listCommits));
  const files = work.flatMap(({ changed, prefix, isTest }) =>
    changed.map((file) => ({ ...file, path: prefix + file.path, isTest: isTest(file.path) })),
  );
  const sum = (side: 'added' | 'removed') => files.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0);
  const pathsOf = (some: typeof files) => some.slice(0, LISTED).map(({ path }) => path);
  return {
    files: files.length,
    added: sum('added'),
    removed: sum('removed'),
    paths: pathsOf(files),
    changedTests: pathsOf(files.filter(({ status, isTest }) => status === 'modified' && isTest)),
    commits: commits.flat(),
    dependencies: pathsOf(files.filter(({ path }) => isDependencyFile(path))),
    inlineTests: work.flatMap(({ prefix, inlineTests }) => inlineTests.map((path) => prefix + path)).slice(0, LISTED),
  };
}

export const readChange = async (trees: Trees, { parts }: TreeState) =>
  describeChange(trees, await readWork(trees, parts));

/** What the work changed, and which of that a person has to look at because it could bend the checks. */
export async function inspect(trees: Trees, { parts }: TreeState, checks: Check[], { isSubtask = false } = {}) {
  const own = await readWork(trees, parts);
  const judged = await withTrustedBases(trees, parts, { isSubtask });
  const work = judged.every(({ base }, index) => base === parts[index]?.base) ? own : await readWork(trees, judged);
  const [change, violations] = await Promise.all([
    describeChange(trees, own),
    Promise.all(work.map((part) => violationsIn(trees, part, checks))),
  ]);
  return { change, violations: violations.flat(), work };
}
