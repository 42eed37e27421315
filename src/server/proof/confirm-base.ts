import { type Clock, within } from '@/common/clock';
import { hasOwnRepository } from '@/domain/git-state';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { readBranch, updateBranch } from '../workspaces/branch-row';
import { BRIEF_WAIT_MS, type Fetcher } from '../workspaces/fetcher';
import { updateCheckout } from '../workspaces/workspace-row';
import type { CheckoutTree } from './tree-state';

export interface ConfirmingDeps {
  db: Db;
  host: Host;
  clock: Clock;
  fetcher: Fetcher;
}

/**
 * The commits that only a fetch can vouch for: one from nowhere known, as after `git pull URL`, and outside a sandbox a
 * newer base, since the agent can write the remote branches there.
 */
async function listDoubtful({ host }: ConfirmingDeps, { checkout, base, head }: CheckoutTree) {
  if (!checkout?.remoteUrl) return [];
  const hasCommits = head !== base || checkout.lastState?.merging !== undefined;
  const unknown = hasCommits && (await host.branches.findUnknownCommit(checkout, base));
  const newerBase = base !== checkout.baseCommit && !hasOwnRepository(checkout.workspace) && base;
  return [unknown, newerBase].flatMap((commit) => commit || []);
}

/**
 * Fetches before a proof if that could change which commits are the base's, and returns whether it did. It does so once
 * for a commit, and not at all for work that only builds on where the task began.
 */
export async function confirmBases(deps: ConfirmingDeps, parts: CheckoutTree[]) {
  const { db, clock, fetcher } = deps;
  async function confirm(part: CheckoutTree) {
    const { checkout } = part;
    const doubtful = await listDoubtful(deps, part);
    if (!checkout || doubtful.length === 0) return false;
    const { fetchedFor } = await readBranch(db, checkout);
    if (doubtful.every((commit) => fetchedFor.includes(commit))) return false;

    const fetching = fetcher.fetch({ projectId: checkout.projectId, userId: null }, checkout.repositoryId);
    // Offline, the proof goes by what is there.
    await within(
      clock,
      BRIEF_WAIT_MS,
      fetching.catch(() => null),
      () => null,
    );
    await updateBranch(db, checkout, { fetchedFor: doubtful });
    return true;
  }
  return (await Promise.all(parts.map(confirm))).some(Boolean);
}

/** A later merge can take a fork off the base's own line, where it would not be found again. */
export async function rememberForks(db: Db, parts: CheckoutTree[]) {
  for (const { checkout, base } of parts) {
    if (checkout && base !== (checkout.forkCommit ?? checkout.baseCommit)) {
      await updateCheckout(db, checkout, { forkCommit: base });
    }
  }
}
