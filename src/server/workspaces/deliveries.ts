import type { CommitText } from '@/domain/commit-text';
import { AppError } from '@/domain/error';
import { branchOfRef } from '@/domain/git-state';
import { phrase } from '@/domain/phrase';
import { refuseEntrant } from '@/domain/race-refusals';
import type { Delivery } from '@/domain/workspace';
import type { Host, MergePlan } from '@/host/host';
import type { Db } from '../db/database';
import type { Forges } from '../forges/forges';
import type { EventLog } from '../live/event-log';
import { describeWork, titleForCommits } from './authorship';
import { updateBranch } from './branch-row';
import { refuseOthersPullRequest } from './pull-request-code';
import { pushBranch, refuseOtherBranch, refuseUnfinishedUpdate } from './push-branch';
import type { Snapshots } from './snapshots';
import {
  checkoutOf,
  findWorkspace,
  type MadeCheckout,
  refuseWhileAgentWorks,
  type WorkspaceRequest,
} from './workspace-row';
import type { OpenWorkspace, Workspaces } from './workspaces';

/** What a merge would leave on one repository's base branch. */
export interface MergeResult extends MergePlan {
  checkout: MadeCheckout;
}

interface DeliveryDeps {
  db: Db;
  log: EventLog;
  host: Host;
  forges: Forges;
  workspaces: Workspaces;
  snapshots: Snapshots;
  /** Refuses a merge by failing. */
  guardMerge(request: WorkspaceRequest, results: MergeResult[]): Promise<void>;
}

/** Without a title or a body, they are the task's title and the commit's message. */
interface PullRequestOptions {
  repositoryId: string;
  message?: string;
  title?: string;
  body?: string;
  isDraft?: boolean;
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
  private readonly closer = new AbortController();

  constructor(private readonly deps: DeliveryDeps) {}

  /** Ends the hooks and pushes of `publish`, which background work waits for and repeats after the next start. */
  close() {
    this.closer.abort();
  }

  commit(request: WorkspaceRequest, message?: string) {
    return this.withSettledFiles(request, message, ({ checkouts }, text) =>
      inTurn(checkouts, async (checkout) =>
        delivered(checkout, 'committed', await this.deps.host.delivery.commit(checkout, text)),
      ),
    );
  }

  /** Conflicts and overlaps are looked for in every repository, and every hook is run, before any branch moves. */
  async merge(request: WorkspaceRequest, message?: string) {
    await this.refuseEntrant(request);
    const { db, host, guardMerge } = this.deps;
    const { delivery } = host;
    return this.withSettledFiles(request, message, async ({ checkouts, title }, text) => {
      const planned: MergeResult[] = [];
      for (const checkout of checkouts) planned.push({ checkout, ...(await delivery.planMerge(checkout)) });
      const due = planned.filter(({ isNeeded }) => isNeeded);
      if (due.length > 0) await guardMerge(request, planned);
      for (const { checkout } of due) {
        await delivery.commit(checkout, text);
        await delivery.runMergeHook(checkout);
      }
      const mergeText = { message: `Merge: ${await titleForCommits(db, request, title)}`, author: text.author };
      return inTurn(checkouts, async (checkout) => {
        // A hook, or another merge, can change the result after it was checked.
        const guardAgain = async (plan: MergePlan) => {
          if (planned.some(({ tree }) => tree === plan.tree)) return;
          const results = planned.map((each) => (each.checkout === checkout ? { checkout, ...plan } : each));
          await guardMerge(request, results);
        };
        const hasMerged = await delivery.merge(checkout, mergeText, guardAgain);
        return delivered(checkout, 'merged', hasMerged ? branchOfRef(checkout.baseRef) : null);
      });
    });
  }

  async push(request: WorkspaceRequest) {
    await this.refuseEntrant(request);
    return this.exclusively(request, ({ checkouts }) =>
      inTurn(checkouts, async (checkout) => {
        const plan = await this.deps.host.delivery.planPush(checkout);
        const isNew = plan && (await pushBranch(this.deps, request, checkout, plan, { isExact: false }));
        return delivered(checkout, 'pushed', isNew ? `${plan.remote}/${plan.branch}` : null);
      }),
    );
  }

  /**
   * Commits what is pending in one repository, and pushes. Null if the task has no commits of its own there. With
   * `onlyTree`, any other files are refused, and any branch but the one that was pushed before.
   */
  async publish(request: WorkspaceRequest, options: { repositoryId: string; message?: string; onlyTree?: string }) {
    await this.refuseEntrant(request);
    const { repositoryId, message, onlyTree } = options;
    const { signal } = this.closer;
    const { db, host } = this.deps;
    return this.withSettledFiles(request, message, async ({ checkouts }, text) => {
      const checkout = checkoutOf(checkouts, repositoryId);
      const refuseOtherFiles = (tree: string) => {
        if (onlyTree === undefined || tree === onlyTree) return;
        throw new AppError(
          'conflict',
          phrase`The files of ${checkout.name} have changed since, so nothing was pushed.`,
        );
      };
      if (onlyTree !== undefined) {
        const state = await host.checkouts.readState(checkout);
        refuseOtherFiles(state.tree);
        await refuseOtherBranch(db, checkout, state);
      }
      await host.delivery.commit(checkout, text, signal);
      const plan = (await host.delivery.hasOwnCommits(checkout)) && (await host.delivery.planPush(checkout));
      if (!plan) return null;
      // A commit hook can change the files.
      refuseOtherFiles(plan.tree);
      await pushBranch(this.deps, request, checkout, plan, { isExact: true, signal });
      return { commit: plan.commit, tree: plan.tree };
    });
  }

  /** Through `gh`, for a repository that is on none of the project's forges. */
  openPullRequest(request: WorkspaceRequest, options: PullRequestOptions) {
    const { db, host } = this.deps;
    const { delivery } = host;
    return this.withSettledFiles(request, options.message, async (workspace, text) => {
      const { title = workspace.title, body = options.message ?? '', isDraft = false } = options;
      const checkout = checkoutOf(workspace.checkouts, options.repositoryId);
      await delivery.requirePullRequests(checkout);
      await delivery.commit(checkout, text);
      const plan = await delivery.planPush(checkout);
      if (!plan) return [delivered(checkout, 'opened', null)];
      await pushBranch(this.deps, request, checkout, plan, { isExact: false });
      const url = await delivery.openPullRequest(checkout, { title, body, isDraft });
      if (url) await updateBranch(db, checkout, { ghUrl: url });
      return [delivered(checkout, 'opened', url)];
    });
  }

  /** `work` is given the text for a commit of what is pending. */
  private withSettledFiles<Result>(
    request: WorkspaceRequest,
    message: string | undefined,
    work: (workspace: OpenWorkspace, text: CommitText) => Promise<Result>,
  ) {
    const { db, host } = this.deps;
    return this.exclusively(request, async (workspace) => {
      await refuseWhileAgentWorks(db, workspace.id);
      for (const checkout of workspace.checkouts) {
        await refuseUnfinishedUpdate(this.deps, checkout);
        await host.delivery.refuseUndeliverable(checkout);
      }
      return work(workspace, await describeWork(db, request, { title: workspace.title, message }));
    });
  }

  private async refuseEntrant(request: WorkspaceRequest) {
    refuseEntrant((await findWorkspace(this.deps.db, request)).task, phrase`is neither merged nor pushed`);
  }

  /** A delivery that fails may have done a part, such as the commit before a push, so that is announced too. */
  private exclusively<Result>(request: WorkspaceRequest, work: (workspace: OpenWorkspace) => Promise<Result>) {
    const { log, workspaces, snapshots } = this.deps;
    const { projectId, taskId } = request;
    return workspaces.exclusively(request, async (workspace) => {
      refuseOthersPullRequest(workspace.checkouts);
      try {
        return await work(workspace);
      } finally {
        // So that Recreate starts from the new HEAD, and the standing is that of what was delivered.
        await snapshots.capture(workspace.checkouts);
        await log.commit(async (tx) => tx.raise('work_delivered', { projectId, taskId }));
      }
    });
  }
}

/** If one repository fails, the error also says what was already done in the others. */
export async function inTurn(
  checkouts: MadeCheckout[],
  work: (checkout: MadeCheckout) => Promise<Delivery | Delivery[]>,
) {
  const results: Delivery[] = [];
  for (const checkout of checkouts) {
    const result = await work(checkout).catch((error) => {
      const done = results
        .filter(({ outcome }) => outcome !== 'nothing_to_do')
        .map(({ repository, outcome }) => `${repository} ${outcome}`);
      throw error instanceof AppError && done.length > 0
        ? new AppError(error.code, phrase`${error.phrase}\nAlready done: ${done.join(', ')}.`)
        : error;
    });
    results.push(...[result].flat());
  }
  return results;
}
