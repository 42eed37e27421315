import type { Db } from '../db/database';
import type { CheckoutTree } from '../proof/tree-state';
import { knownFork, listCheckouts, wasMade } from '../workspaces/workspace-row';
import type { EntrantRow } from './race-rows';

/**
 * An entrant's files as git holds them in the real repositories, so its workspace may be archived. They are those that
 * the race judged; for one that never finished, its last snapshot.
 */
export async function readEntrantTrees(db: Db, { work }: EntrantRow, workspaceId: string) {
  const ids = work?.tree.split('+') ?? [];
  return (await listCheckouts(db, workspaceId)).filter(wasMade).map((checkout, index) => {
    const base = work?.bases[index] ?? knownFork(checkout);
    const id = ids[index] ?? checkout.lastState?.tree ?? base;
    const [tree = id] = id.split('~');
    const store = { workspace: null, path: checkout.repository };
    return { checkout, path: checkout.path, store, tree, id, base, head: base } satisfies CheckoutTree;
  });
}
