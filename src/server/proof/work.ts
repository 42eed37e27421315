import { basename } from 'node:path';
import type { ChangedFile } from '@/domain/diff';
import { defaultTestPaths } from '@/domain/test-paths';
import type { EntryChange, Trees } from '@/host/host';
import { pathMatcher } from './path-matcher';
import { findInlineTests } from './tampering/inline-tests';
import type { CheckoutTree } from './tree-state';

/** What a task did to one checkout or plain folder. */
export interface PartWork extends CheckoutTree {
  /** Goes before its paths, where a task has several repositories. */
  prefix: string;
  /** The same change twice: with renames found, and path by path. */
  changed: ChangedFile[];
  entries: EntryChange[];
  isTest(path: string): boolean;
  /** The changed source files that hold tests themselves. */
  inlineTests: string[];
}

/** The commit that the work is judged against, where that is not the one that it leaves the base branch at. */
export async function trustedBase(
  trees: Trees,
  { checkout, store, base }: Pick<CheckoutTree, 'checkout' | 'store' | 'base'>,
  isSubtask: boolean,
) {
  if (!checkout) return base;
  const onBranch = (commit: string) => trees.branchPoint(store, commit, checkout.baseRef);
  // A subtask begins with its parent's work, which has passed no gate.
  const fork = (isSubtask && (await onBranch(base))) || base;
  if (base === checkout.baseCommit) return fork;
  // An agent could go back to a commit from before the failing test was written.
  const start = await onBranch(checkout.baseCommit);
  return start && (await trees.branchPoint(store, fork, start)) === fork ? start : fork;
}

export const withTrustedBases = (trees: Trees, parts: CheckoutTree[], { isSubtask = false }) =>
  Promise.all(parts.map(async (part) => ({ ...part, base: await trustedBase(trees, part, isSubtask) })));

export function readWork(trees: Trees, parts: CheckoutTree[]) {
  const readPart = async (part: CheckoutTree): Promise<PartWork> => {
    const { checkout, store, path } = part;
    const range = { from: part.base, to: part.tree };
    const [changed, entries] = await Promise.all([
      trees.changedFiles(store, range),
      trees.changedEntries(store, range),
    ]);
    const isTest = pathMatcher(checkout?.testPaths ?? defaultTestPaths).matches;
    const inlineTests = await findInlineTests(trees, { ...part, entries, isTest });
    return { ...part, prefix: parts.length > 1 ? `${basename(path)}/` : '', changed, entries, isTest, inlineTests };
  };
  return Promise.all(parts.map(readPart));
}

export const testEntriesOf = ({ entries, isTest }: PartWork) => entries.filter(({ path }) => isTest(path));

/** The changed files that are tests, or were before they were renamed. */
export const testFilesOf = ({ changed, isTest }: PartWork) =>
  changed.filter(({ path, previousPath }) => isTest(path) || (previousPath !== null && isTest(previousPath)));
