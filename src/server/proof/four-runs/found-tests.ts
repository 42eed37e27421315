// The test paths are a guess by name. A run tells which files really hold tests.
import type { Violation } from '@/domain/evidence';
import type { TestResults } from '@/domain/test-results';
import type { Trees } from '@/host/host';
import { editsDoctests, INLINE_TESTS_EDITED } from '../tampering/inline-tests';
import type { PartWork } from '../work';

/** A linter that runs as a runner's plugin reports source files as tests too. */
const DECLARES_TEST = '^[[:space:]]*((await )?(test|it|describe|suite)[.(]|(async )?def test)';

/** A runner names files from the folder that it ran in, which may be any. */
export function holdsTests(results: TestResults | null) {
  const files = new Set([...(results?.tests ?? []), ...(results?.unloaded ?? [])].map(({ file }) => file));
  return (path: string) => path.split('/').some((_, index, names) => files.has(names.slice(index).join('/')));
}

/** Counts the changed files in which the runner found tests as test files. For an old file, the base's run decides. */
export function withFoundTests(trees: Trees, work: PartWork[], baseline: TestResults | null, own: TestResults | null) {
  const [heldTests, holdsNewTests] = [holdsTests(baseline), holdsTests(own)];
  const extend = async (part: PartWork): Promise<PartWork> => {
    const { store, base, tree, entries, prefix, isTest } = part;
    const paths = entries
      .filter(({ path, isNew }) => !isTest(path) && (isNew ? holdsNewTests : heldTests)(prefix + path))
      .map(({ path }) => path);
    if (paths.length === 0) return part;
    const declaring = await trees.search(store, [base, tree], DECLARES_TEST, paths);
    const found = new Set(declaring.filter((path) => !part.inlineTests.includes(path)));
    return { ...part, isTest: (path) => isTest(path) || found.has(path) };
  };
  return Promise.all(work.map(extend));
}

/** The doctests that ran on the base cannot be run apart from their code, so only their text can be compared. */
export async function findEditedDoctests(trees: Trees, work: PartWork[], baseline: TestResults | null) {
  const heldTests = holdsTests(baseline);
  const found: Violation[] = [];
  for (const { store, base, tree, changed, prefix, isTest } of work) {
    for (const { path, previousPath } of changed) {
      const before = previousPath ?? path;
      if (isTest(before) || !heldTests(prefix + before)) continue;
      const [old, now] = await Promise.all([trees.readFile(store, base, before), trees.readFile(store, tree, path)]);
      if (!editsDoctests(old, now)) continue;
      found.push({
        cause: 'protected_path',
        subject: prefix + path,
        version: await trees.blobId(store, tree, path),
        detail: INLINE_TESTS_EDITED,
      });
    }
  }
  return found;
}
