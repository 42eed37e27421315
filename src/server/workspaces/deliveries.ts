import { AppError } from '@/domain/error';
import { branchOfRef } from '@/domain/git-state';
import type { Delivery } from '@/domain/workspace';
import type { Host, MergePlan } from '@/host/host';
import type { Db } from '../db/database';
import type { Snapshots } from './snapshots';
import { type MadeCheckout, refuseWhileAgentWorks, type WorkspaceRequest } from './workspace-row';
import type { OpenWorkspace, Workspaces } from './workspaces';

/** What a merge would leave on one repository's base branch. */
export interface MergeResult extends MergePlan {
  checkout: MadeCheckout;
}

interface DeliveryDeps {
  db: Db;
  host: Host;
  workspaces: Workspaces;
  snapshots: Snapshots;
  /** Refuses a merge by failing. */
  guardMerge(request: WorkspaceRequest, results: MergeResult[]): Promise<void>;
}

/** Without a detail, there was nothing to do. */
const delivered = ({ name }: MadeCheckout, outcome: Delivery['outcome'], detail: string | null): Delivery => ({
  repository: name,
  outcome: detail === null ? 'nothing_to_do' : outcome,
  detail: detail ?? '',
});

export const didAnything = (results: Delivery[]) => results.some(({ outcome }) => outcome !== 'nothing_to_do');

/** Commit, Merge, Push and pull requests. Each reports, for every repository, what git really did. */
export class Deliveries {
  constructor(private readonly deps: DeliveryDeps) {}

  commit(request: WorkspaceRequest, message?: string) {
    const { delivery } = this.deps.host;
    return this.withSettledFiles(request, ({ checkouts, title }) =>
      inTurn(checkouts, async (checkout) =>
        delivered(checkout, 'committed', await delivery.commit(checkout, message ?? title, request.by)),
      ),
    );
  }

  /** Conflicts and overlaps are looked for in every repository, and every hook is run, before any branch moves. */
  merge(request: WorkspaceRequest, message?: string) {
    const { host, guardMerge } = this.deps;
    const { delivery } = host;
    return this.withSettledFiles(request, async ({ checkouts, title }) => {
      const planned: MergeResult[] = [];
      for (const checkout of checkouts) planned.push({ checkout, ...(await delivery.planMerge(checkout)) });
      const due = planned.filter(({ isNeeded }) => isNeeded);
      if (due.length > 0) await guardMerge(request, planned);
      for (const { checkout } of due) {
        await delivery.commit(checkout, message ?? title, request.by);
        await delivery.runMergeHook(checkout);
      }
      return inTurn(checkouts, async (checkout) => {
        // A hook, or another merge, can change the result after it was checked.
        const guardAgain = async (plan: MergePlan) => {
          if (planned.some(({ tree }) => tree === plan.tree)) return;
          const results = planned.map((each) => (each.checkout === checkout ? { checkout, ...plan } : each));
          await guardMerge(request, results);
        };
        const hasMerged = await delivery.merge(checkout, `Merge: ${title}`, request.by, guardAgain);
        return delivered(checkout, 'merged', hasMerged ? branchOfRef(checkout.baseRef) : null);
      });
    });
  }

  push(request: WorkspaceRequest) {
    const { workspaces, host } = this.deps;
    return workspaces.exclusively(request, ({ checkouts }) =>
      inTurn(checkouts, async (checkout) => delivered(checkout, 'pushed', await host.delivery.push(checkout))),
    );
  }

  openPullRequest(request: WorkspaceRequest, message?: string) {
    const { delivery } = this.deps.host;
    return this.withSettledFiles(request, ({ checkouts, title }) =>
      inTurn(checkouts, async (checkout) => {
        await delivery.requirePullRequests(checkout);
        await delivery.commit(checkout, message ?? title, request.by);
        return delivered(checkout, 'opened', await delivery.openPullRequest(checkout, { title, body: message ?? '' }));
      }),
    );
  }

  private withSettledFiles(request: WorkspaceRequest, work: (workspace: OpenWorkspace) => Promise<Delivery[]>) {
    const { db, host, workspaces, snapshots } = this.deps;
    return workspaces.exclusively(request, async (workspace) => {
      await refuseWhileAgentWorks(db, workspace.id);
      for (const checkout of workspace.checkouts) await host.delivery.refuseUndeliverable(checkout);
      const results = await work(workspace);
      // So that Recreate starts from the new HEAD.
      await snapshots.capture(workspace.checkouts);
      return results;
    });
  }
}

/** If one repository fails, the error also says what was already done in the others. */
async function inTurn(checkouts: MadeCheckout[], work: (checkout: MadeCheckout) => Promise<Delivery>) {
  const results: Delivery[] = [];
  for (const checkout of checkouts) {
    const result = await work(checkout).catch((error) => {
      const done = results
        .filter(({ outcome }) => outcome !== 'nothing_to_do')
        .map(({ repository, outcome }) => `${repository} ${outcome}`);
      throw error instanceof AppError && done.length > 0
        ? new AppError(error.code, `${error.message}\nAlready done: ${done.join(', ')}.`)
        : error;
    });
    results.push(result);
  }
  return results;
}
