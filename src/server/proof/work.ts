import { basename } from 'node:path';
import type { ChangedFile } from '@/domain/diff';
import { defaultTestPaths } from '@/domain/test-paths';
import type { EntryChange, Trees } from '@/host/host';
import { pathMatcher } from './path-matcher';
import type { CheckoutTree } from './tree-state';

/** What a task did to one checkout or plain folder, measured from files that have passed the gate. */
export interface PartWork extends CheckoutTree {
  /** Goes before its paths, where a task has several repositories. */
  prefix: string;
  /** The same change twice: with renames found, and path by path. */
  changed: ChangedFile[];
  entries: EntryChange[];
  isTest(path: string): boolean;
}

export const prefixOf = (part: CheckoutTree, parts: CheckoutTree[]) =>
  parts.length > 1 ? `${basename(part.path)}/` : '';

export async function readWork(trees: Trees, parts: CheckoutTree[], { isSubtask = false } = {}) {
  const readPart = async (part: CheckoutTree): Promise<PartWork> => {
    const { checkout, store, tree } = part;
    // A subtask begins with its parent's work, which has passed no gate.
    const base = (isSubtask && checkout && (await trees.branchPoint(store, part.base, checkout.baseRef))) || part.base;
    const range = { from: base, to: tree };
    const [changed, entries] = await Promise.all([
      trees.changedFiles(store, range),
      trees.changedEntries(store, range),
    ]);
    const isTest = pathMatcher(checkout?.testPaths ?? defaultTestPaths).matches;
    return { ...part, base, prefix: prefixOf(part, parts), changed, entries, isTest };
  };
  return Promise.all(parts.map(readPart));
}

export const testEntriesOf = ({ entries, isTest }: PartWork) => entries.filter(({ path }) => isTest(path));

/** The changed files that are tests, or were before they were renamed. */
export const testFilesOf = ({ changed, isTest }: PartWork) =>
  changed.filter(({ path, previousPath }) => isTest(path) || (previousPath !== null && isTest(previousPath)));
