import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { type Checkout, isMade, listCheckouts, type WorkspaceRow } from './workspace-row';

/** The base branch, or the work of the tasks before this one, merged or not. */
export async function startingCommit(
  { db, host }: { db: Db; host: Host },
  { startsFromIds }: WorkspaceRow,
  { repository, repositoryId, baseRef }: Checkout,
  log: (text: string) => void,
) {
  let start: string | null = null;
  for (const workspaceId of startsFromIds) {
    const earlier = (await listCheckouts(db, workspaceId)).find((other) => other.repositoryId === repositoryId);
    const work = earlier && (await workIn(host, earlier));
    if (!work) continue;
    const combined: { commit: string; conflictNote?: string } = start
      ? await host.repositories.combine(repository, start, work)
      : { commit: work };
    if (combined.conflictNote) log(`${combined.conflictNote}\n`);
    start = combined.commit;
  }
  return start ?? host.repositories.commitOf(repository, baseRef);
}

async function workIn({ checkouts, repositories }: Host, checkout: Checkout) {
  const { repository, lastState } = checkout;
  const isThere = isMade(checkout) && !(await checkouts.inspect(checkout));
  const state = isThere ? await checkouts.readState(checkout) : lastState;
  if (!state) return null;
  const isCommitted = state.tree === (await repositories.treeOf(repository, state.head));
  return isCommitted ? state.head : repositories.commitState(repository, state, 'Uncommitted work of the task before');
}
