// The only way by which someone else's pull request gets into a checkout. Every step can be repeated after a crash.
import { eq } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { isDueToBringIn, isSameVersion, type ProvenPull, type PullVersion, shortCommit } from '@/domain/intake';
import { type Phrase, phrase } from '@/domain/phrase';
import { sandboxProblemPhrase } from '@/domain/sandbox';
import type { Host } from '@/host/host';
import type { Branches } from '../branches/branches';
import { type Db, only } from '../db/database';
import { pullRequests } from '../db/schema/pull-requests';
import type { EventLog, Tx } from '../live/event-log';
import { requestProof } from '../tasks/gate';
import { type TaskRow, tryLockTask } from '../tasks/task-row';
import type { Fetcher } from '../workspaces/fetcher';
import { type Checkout, listCheckouts, updateCheckout } from '../workspaces/workspace-row';
import type { Workspaces } from '../workspaces/workspaces';
import { updateProvenPull } from './pull-task';

export interface BringInDeps {
  db: Db;
  log: EventLog;
  host: Host;
  fetcher: Fetcher;
  workspaces: Workspaces;
  branches: Branches;
}

export const isDue = ({ provesPull, archived, state }: TaskRow) =>
  provesPull !== null && isDueToBringIn(provesPull) && !archived && state !== 'cancelled' && state !== 'failed';

/** Commits `work` only if that very version is still the one to bring in. Returns whether it was. */
export function whileDue(
  log: EventLog,
  taskId: string,
  version: PullVersion,
  work: (tx: Tx, task: TaskRow) => Promise<void>,
) {
  return log.commit(async (tx) => {
    const task = await tryLockTask(tx, taskId);
    if (!task?.provesPull || !isDue(task) || !isSameVersion(version, task.provesPull.latest)) return false;
    await work(tx, task);
    return true;
  });
}

/** Makes the task's checkout the pull request's last commit, and has that proven. */
export async function bringIn(deps: BringInDeps, task: TaskRow, { latest, isFork }: ProvenPull, signal: AbortSignal) {
  const { db, log, host, workspaces, branches } = deps;
  const { id: taskId, projectId } = task;
  const { commit } = latest;
  if (isFork) await requireSandbox(host);
  const checkout = only(await listCheckouts(db, task.workspaceId));
  const { repository, repositoryId, branch } = checkout;
  const base = await fetchVersion(deps, task, checkout, latest);
  const tree = await host.repositories.treeOf(repository, commit);
  const isFirst = checkout.baseCommit === null;

  const mayGoOn = await whileDue(log, taskId, latest, async (tx, current) => {
    // Checks that are under way would hold the earlier files against the new base.
    tx.raise('proof_unwanted', { taskId });
    await updateProvenPull(tx, current, { broughtIn: null });
    const start = isFirst && { lastState: { head: commit, tree, branch } };
    await updateCheckout(tx.db, checkout, { ...base, forkCommit: null, ...start });
  });
  if (!mayGoOn) return;

  await workspaces.open({ projectId, taskId, by: null, signal }, 'create');
  if (!isFirst) {
    if ((await branches.takeIn({ projectId, taskId, repositoryId }, commit, 'replace')) !== 'done')
      throw new AppError('conflict', phrase`Commit ${shortCommit(commit)} could not be put into the task’s checkout.`);
    // Cancel the proof that this began. The base may change below, and results under the old one would not count.
    await log.commit(async (tx) => tx.raise('proof_unwanted', { taskId }));
  }
  await whileDue(log, taskId, latest, async (tx, current) => {
    // A clean checkout finds out for itself whether the new commit needs other dependencies.
    if (!isFirst && checkout.checksIn === 'workspace') await updateCheckout(tx.db, checkout, { setup: 'due' });
    await updateProvenPull(tx, current, { broughtIn: latest, problem: null });
    await requestProof(tx, current, { rerun: true });
  });
}

export async function requireSandbox(host: Host) {
  const problem = await host.sandboxProblem();
  if (!problem) return;
  const why = sandboxProblemPhrase(problem);
  throw new AppError(
    'precondition',
    phrase`Code from a fork runs only in the sandbox, and none can start here. ${why}`,
  );
}

/** Fetches the commit and its base branch, and returns where the one leaves the other. */
async function fetchVersion(
  { db, host, fetcher }: BringInDeps,
  { id: taskId, projectId, assigneeId, provesPull }: TaskRow,
  { repository, repositoryId, baseCommit: earlierBase }: Checkout,
  { commit, baseBranch }: PullVersion,
) {
  const refuse = (why: Phrase) => new AppError('precondition', why);
  const [pull] = await db.select().from(pullRequests).where(eq(pullRequests.taskId, taskId));
  if (!pull)
    throw refuse(phrase`This task no longer follows its pull request: another task does, or the forge was removed.`);

  // A try that a poll repeats must not ask anyone to touch a key every minute.
  const user = { projectId, userId: provesPull?.problem ? null : assigneeId };
  const { problem } = await fetcher.fetch(user, repositoryId);
  if (problem) throw refuse(phrase`The base branch could not be fetched. ${problem}`);
  // The ref may have moved on by now. Only the commit that the forge showed, and a person may have allowed, is used.
  await fetcher.fetchRef(user, repositoryId, pull.headRef);
  if (!(await host.repositories.hasObjects(repository, [commit]))) {
    throw refuse(phrase`The forge did not hand out commit ${shortCommit(commit)}. It is tried again at the next poll.`);
  }

  const baseRef = await fetcher.remoteRefOf(projectId, repositoryId, baseBranch);
  if (!(await host.repositories.commitOf(repository, baseRef))) {
    throw refuse(phrase`The repository does not fetch the base branch, ${baseBranch}. Check its remote’s settings.`);
  }
  const point = await host.trees.branchPoint({ workspace: null, path: repository }, commit, baseRef);
  if (!point) throw refuse(phrase`The pull request shares no commit with ${baseBranch}. A shallow clone may lack it.`);
  // Once it is merged, the base holds all of it.
  return { baseRef, baseCommit: point === commit && pull.state === 'merged' ? (earlierBase ?? point) : point };
}
