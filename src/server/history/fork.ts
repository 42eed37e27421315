import { eq } from 'drizzle-orm';
import type { Person } from '@/domain/access';
import type { MissingFiles } from '@/domain/history';
import type { ForkInput, MessageAddress } from '@/domain/history-input';
import { limits } from '@/domain/limits';
import { createTaskInput } from '@/domain/task-input';
import { completesTask } from '@/domain/workflow';
import type { Host } from '@/host/host';
import { workspaces } from '../db/schema/workspaces';
import { addCheck, checkOwnerOf, copyChecks } from '../evidence/checks';
import type { Tx } from '../live/event-log';
import { earlierResult } from '../live/request-key';
import { requireSession } from '../sessions/chat';
import { wake } from '../sessions/turns';
import { commitOnTask } from '../tasks/change-task';
import { createTask } from '../tasks/create-task';
import { freeSlots } from '../tasks/occupancy';
import { lockTask, readTask, type TaskRow, updateTask } from '../tasks/task-row';
import { byRule, transition } from '../tasks/transition';
import { findStep, lockWorkflow } from '../workflows/workflows';
import { type Checkout, findWorkspace, isMade, listCheckouts, updateCheckout } from '../workspaces/workspace-row';
import { filesAreMissing, findBranchPoint, findFilesAt, stateIn } from './branch-point';
import { copyChat } from './copy-chat';
import type { HistoryDeps } from './resend';

const OPERATION = 'history.fork';

/** What the fork's checkout of one repository starts with. Without a state, it starts from the base. */
interface Start {
  original: Checkout;
  state: { head: string; tree: string } | null;
}

async function findFork(deps: HistoryDeps, projectId: string, address: Partial<MessageAddress> & { taskId: string }) {
  const { db } = deps;
  const { workspace } = await findWorkspace(db, { projectId, taskId: address.taskId });
  const checkouts = await listCheckouts(db, workspace.id);
  const session = await requireSession(db, projectId, address);
  const point = await findBranchPoint(db, session, address.position);
  return { workspace, checkouts, session, point, files: await findFilesAt(deps, session, point, checkouts) };
}

export async function previewFork(
  deps: HistoryDeps,
  { projectId }: Person,
  address: MessageAddress,
): Promise<{ missingFiles: MissingFiles | null }> {
  const { files } = await findFork(deps, projectId, address);
  return { missingFiles: typeof files === 'string' ? files : null };
}

async function currentState({ checkouts }: Host, checkout: Checkout) {
  const isThere = isMade(checkout) && !(await checkouts.inspect(checkout));
  return isThere ? checkouts.readState(checkout) : checkout.lastState;
}

/** A new task with the chat up to a message, the files as they were then, and the original's checks. */
export async function fork(deps: HistoryDeps, actor: Person, input: ForkInput) {
  const { db, log, host, root } = deps;
  const { projectId } = actor;
  const earlier = await earlierResult<{ taskId: string }>(db, { projectId, operation: OPERATION, input });
  if (earlier) return readTask(db, projectId, earlier.taskId);

  const { workspace, checkouts, session, point, files } = await findFork(deps, projectId, input);
  if (typeof files === 'string' && !input.keepFiles) throw filesAreMissing(files);
  const starts: Start[] = [];
  for (const original of checkouts) {
    const isCurrent = input.keepFiles || typeof files === 'string';
    const state = isCurrent ? await currentState(host, original) : stateIn(files, original, point.side);
    starts.push({ original, state });
  }

  const { taskId } = await commitOnTask(log, actor, OPERATION, input, async (tx, original, person) => {
    const task = await createTaskLike(tx, person, original, { title: input.title, root, checkouts });
    await seedCheckouts(tx, task, starts);
    // The files were written in a sandbox, so nothing of them may run outside one.
    if (workspace.sandboxed)
      await tx.db.update(workspaces).set({ sandboxed: true }).where(eq(workspaces.id, task.workspaceId));
    const chat = await copyChat(tx, task, session, point, {
      notice: { code: 'forked', cause: original.title },
      briefing: briefingOf(checkouts, input.keepFiles),
      opening: original.opening,
      person,
      text: input.text,
    });
    await updateTask(tx, task, { primarySessionId: chat.session.id });
    await wake(chat);
    return { taskId: task.id };
  });
  return readTask(db, projectId, taskId);
}

/** The conversation is full of the original's paths, in which the agent would otherwise go on working. */
function briefingOf(checkouts: Checkout[], hasCurrentFiles: boolean) {
  const files = hasCurrentFiles ? 'the files as that task has them now' : 'the files as they were at this point';
  return [
    'This conversation has been forked into a new task, which has a working directory of its own.',
    checkouts.length > 0 ? `It holds a copy of ${files}.` : 'It is empty: no file was copied.',
    'Work only in your current working directory. Full paths from earlier lead to the other task’s files: leave those alone.',
  ].join(' ');
}

/** In the original's step, unless that completes tasks. The step's entry actions do not run: the message is its work. */
async function createTaskLike(
  tx: Tx,
  person: Person,
  original: TaskRow,
  { title, root, checkouts }: { title: string | undefined; root: string; checkouts: Checkout[] },
) {
  const { prompt, agentId, fixAttempts, workflowId, projectId } = original;
  const workflow = await lockWorkflow(tx, original);
  const step = findStep(workflow, original.stepId);
  const input = createTaskInput.parse({
    title: title ?? `Fork of ${original.title}`.slice(0, limits.titleCharacters).toWellFormed(),
    prompt,
    agentId,
    fixAttempts,
    workflow: workflowId,
    step: completesTask(workflow, step) ? undefined : step.id,
  });
  const sources = checkouts.map(({ repository, baseRef, subfolder }) => ({ root: repository, baseRef, subfolder }));
  const circumstances = { root, sources, idle: true, issue: original.issue, likeWorkspaceId: original.workspaceId };
  const task = await lockTask(tx, projectId, await createTask(tx, person, input, circumstances));
  for (const check of await copyChecks(tx.db, checkOwnerOf(original))) {
    await addCheck(tx.db, projectId, { taskId: task.id }, check);
  }
  if ((await freeSlots(tx.db, findStep(workflow, task.stepId), task.id)) <= 0) {
    await transition(tx, workflow, task, { type: 'queue' }, { ...byRule, occasion: 'message' });
  }
  return task;
}

/**
 * A checkout that has a saved state is made from that. With the original's base, all the work so far counts as the
 * fork's own change, and is checked as such.
 */
async function seedCheckouts(tx: Tx, task: TaskRow, starts: Start[]) {
  for (const checkout of await listCheckouts(tx.db, task.workspaceId)) {
    const start = starts.find(({ original }) => original.repositoryId === checkout.repositoryId);
    if (!start?.state) continue;
    await updateCheckout(tx.db, checkout, {
      baseCommit: start.original.baseCommit,
      lastState: { head: start.state.head, tree: start.state.tree, branch: checkout.branch },
    });
  }
}
