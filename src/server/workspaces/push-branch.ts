import { markersLeft } from '@/domain/checkout-move';
import { AppError } from '@/domain/error';
import type { CheckoutState } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import type { Host, PushOptions, PushPlan } from '@/host/host';
import type { Db } from '../db/database';
import type { Forges } from '../forges/forges';
import { isOnPushedBranch, readBranch, updateBranch } from './branch-row';
import type { MadeCheckout, WorkspaceRequest } from './workspace-row';

interface Deps {
  db: Db;
  host: Host;
}

/** Refuses files that an Update has half written, or left markers in. Without `tree`, they are the files as they are. */
export async function refuseUnfinishedUpdate({ db, host }: Deps, checkout: MadeCheckout, tree?: string) {
  const { name, repository } = checkout;
  const { move, conflict } = await readBranch(db, checkout);
  if (move) throw new AppError('conflict', phrase`An update of ${name} was cut short. Press Update to finish it.`);
  if (!conflict) return;
  const files = tree ?? (await host.checkouts.readState(checkout)).tree;
  const marked = await host.branches.findMarkers(repository, files, conflict);
  if (marked.length > 0) throw markersLeft(name, marked);
}

/** For a push that nobody is watching: an agent may have left the checkout on any branch, `main` too. */
export async function refuseOtherBranch(db: Db, checkout: MadeCheckout, state: CheckoutState) {
  const { pushed } = await readBranch(db, checkout);
  if (!pushed || isOnPushedBranch(checkout, state, pushed)) return;
  throw new AppError('conflict', phrase`${checkout.name} is no longer on ${pushed.branch}, so nothing was pushed.`);
}

/**
 * Every push of a task's branch goes through here, so that Taskproof knows its own commits on the remote from those of
 * others. Returns false if the remote had them already. The caller has the workspace's turn.
 */
export async function pushBranch(
  deps: Deps & { forges: Forges },
  { projectId, userId }: WorkspaceRequest,
  checkout: MadeCheckout,
  plan: PushPlan,
  options: Omit<PushOptions, 'credentials'>,
) {
  const { db, host, forges } = deps;
  const { tree, ...sending } = plan;
  await refuseUnfinishedUpdate(deps, checkout, tree);
  const replaces = options.replaces ?? (await findRebased(deps, checkout, plan));
  const credentials = await forges.gitCredentials({ projectId, userId: userId ?? null });

  await updateBranch(db, checkout, { sending });
  const isNew = await host.delivery.push(checkout, plan, { ...options, credentials, replaces });
  await updateBranch(db, checkout, { pushed: sending, sending: null, rebasedTo: null, failure: null });
  return isNew;
}

/** The pushed commit, if an Update has rebased it into what is being pushed now. */
async function findRebased({ db, host }: Deps, checkout: MadeCheckout, { remote, branch, commit }: PushPlan) {
  const { pushed, rebasedTo } = await readBranch(db, checkout);
  if (!rebasedTo || pushed?.remote !== remote || pushed.branch !== branch) return undefined;
  return (await host.branches.contains(checkout.repository, commit, rebasedTo)) ? pushed.commit : undefined;
}
