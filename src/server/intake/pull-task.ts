import { and, eq, inArray } from 'drizzle-orm';
import type { Mover, Person } from '@/domain/access';
import { blockerOf, isSameVersion, type ProvenPull } from '@/domain/intake';
import type { TakeIssueInput } from '@/domain/intake-input';
import { diffUrlOf } from '@/domain/issue-link';
import { titleOfIssue } from '@/domain/issue-text';
import { isActive } from '@/domain/task';
import { completesTask, startIndex, startsAgent, type Workflow } from '@/domain/workflow';
import { pullRequests } from '../db/schema/pull-requests';
import { repositories } from '../db/schema/workspaces';
import type { ForgeClient, ForgePull } from '../forges/forge-client';
import { ForgeError } from '../forges/forge-error';
import type { Forges } from '../forges/forges';
import type { EventLog, Tx } from '../live/event-log';
import { followPullRequest } from '../pull-requests/pull-request-row';
import { createTask } from '../tasks/create-task';
import { lockTask, publishTask, type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
import { blockTask, byRule, transition, unblockTask } from '../tasks/transition';
import { lockWorkflow, startStep } from '../workflows/workflows';
import { lockWorkspace, updateWorkspace } from '../workspaces/workspace-row';
import { isLinkedTo, type Source } from './find-source';
import type { TargetRepository } from './issue-task';

/** Gitea lets anyone open a pull request without a fork, so its author counts too. In doubt, it is a fork's. */
export async function countsAsFork(client: ForgeClient, path: string, pull: ForgePull) {
  if (pull.head.isFork) return true;
  try {
    return !(await client.canWrite(path, pull.author));
  } catch (error) {
    if (error instanceof ForgeError && ['scope', 'not_found', 'refused'].includes(error.failure)) return true;
    throw error;
  }
}

/** Where an agent's finished work would wait for a person, such as Review. */
function restingStep(workflow: Workflow) {
  const start = startIndex(workflow);
  const open = workflow.steps.filter((step) => !completesTask(workflow, step));
  return open.slice(start).find((step) => !startsAgent(step)) ?? open.at(-1) ?? startStep(workflow);
}

interface PullPlacement {
  root: string;
  workflow: Workflow;
  source: Source;
  repository: TargetRepository;
  baseRef: string;
  isFork: boolean;
  assigneeId: string;
}

/** The caller holds `lockIntake`, and has found no task for the pull request. Nothing is fetched or checked out yet. */
export async function createPullTask(
  tx: Tx,
  mover: Mover & { projectId: string },
  pull: ForgePull,
  { title, checks }: Pick<TakeIssueInput, 'title' | 'checks'>,
  { root, workflow, source, repository, baseRef, isFork, assigneeId }: PullPlacement,
) {
  const { number, url, author } = pull;
  const provesPull: ProvenPull = {
    number,
    url,
    diffUrl: diffUrlOf(source.forgeKind, url),
    author,
    isFork,
    isOpen: true,
    latest: { commit: pull.head.commit, baseBranch: pull.base },
    broughtIn: null,
    allowed: null,
    problem: null,
  };
  const input = {
    title: title ?? titleOfIssue(pull),
    prompt: `Prove pull request #${number}: ${url}`,
    agentId: '',
    repositories: [],
    after: [],
    checks,
    fixAttempts: 0,
    workflow: workflow.id,
    step: restingStep(workflow).id,
  };
  const sources = [{ root: repository.path, baseRef }];
  const taskId = await createTask(tx, mover, input, { root, sources, idle: true, assigneeId, provesPull });
  const task = await lockTask(tx, mover.projectId, taskId);
  const workspace = await lockWorkspace(tx, task.workspaceId);
  if (workspace)
    await updateWorkspace(tx, workspace, { fromPullRequest: isFork ? 'fork' : 'branch', sandboxed: isFork });

  await releaseFromEarlierTask(tx, source);
  const { forgeId, path } = source;
  await followPullRequest(tx, task, { repositoryId: repository.id, forgeId, path, isOurs: false }, pull);
  return taskId;
}

/** A cancelled or archived task that proved the pull request gives it up. */
async function releaseFromEarlierTask(tx: Tx, source: Source) {
  const copies = tx.db.select({ id: repositories.id }).from(repositories).where(isLinkedTo(source));
  const isSame = and(inArray(pullRequests.repositoryId, copies), eq(pullRequests.number, source.number));
  const released = await tx.db.delete(pullRequests).where(isSame).returning({ taskId: pullRequests.taskId });
  for (const { taskId } of released) publishTask(tx, taskId);
}

/** The caller holds the task's lock. */
export async function updateProvenPull(tx: Tx, task: TaskRow, fields: Partial<ProvenPull>) {
  if (!task.provesPull) return;
  await updateTask(tx, task, { provesPull: { ...task.provesPull, ...fields } });
  await showBlocker(tx, task);
}

/** A blocked task is in Needs you, and is not shown as verified while its newest commit is unproven. */
async function showBlocker(tx: Tx, task: TaskRow) {
  if (!task.provesPull || task.archived || !isActive(task.state)) return;
  const blocker = blockerOf(task.provesPull);
  if (blocker === task.blocker) return;
  await (blocker === null ? unblockTask(tx, task) : blockTask(tx, task, blocker));
}

/** Stores, with each change of a pull request or its task, what is to be brought in and what waits for a person. */
export function trackProvenPulls(log: EventLog) {
  log.during('pull_request_changed', async ({ taskId, pullRequestId }, tx) => {
    const task = await tryLockTask(tx, taskId);
    if (!task?.provesPull) return;
    const [row] = await tx.db.select().from(pullRequests).where(eq(pullRequests.id, pullRequestId));
    if (!row) return;
    const latest = { commit: row.headCommit, baseBranch: row.baseBranch };
    const isOpen = row.state === 'open';
    const isNew = !isSameVersion(latest, task.provesPull.latest);
    await updateProvenPull(tx, task, { latest, isOpen, ...((isNew || !isOpen) && { problem: null }) });
    if (isNew && isOpen && task.state === 'completed' && !task.archived) {
      const workflow = await lockWorkflow(tx, task);
      await transition(tx, workflow, task, { type: 'move', step: restingStep(workflow) }, { ...byRule, idle: true });
    }
  });

  // Results on the same files may be from another base.
  log.during('proof_dropped', async ({ taskId }, tx) => {
    const task = await tryLockTask(tx, taskId);
    if (task?.provesPull?.broughtIn) await updateProvenPull(tx, task, { broughtIn: null });
  });

  // A move lifts any blocker, but this one holds until its cause is gone.
  log.during('task_status_changed', async ({ after }, tx) => {
    const task = await tryLockTask(tx, after.id);
    if (task) await showBlocker(tx, task);
  });
}

export const readPull = (forges: Forges, person: Person, { forgeId, path, number }: Source) =>
  forges.call(person, forgeId, async (client) => {
    const pull = await client.pull(path, number);
    return { pull, isFork: await countsAsFork(client, path, pull) };
  });
