// A merge that an Update could not finish: handing it to the agent, and committing it once it is resolved.
import { AppError } from '@/domain/error';
import { listPaths } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import type { OpenConflict } from '../db/schema/branches';
import type { Tx } from '../live/event-log';
import { findSession } from '../sessions/chat';
import { deliver } from '../sessions/deliver';
import { readQueue } from '../sessions/queue';
import { wake } from '../sessions/turns';
import { lockTask, type TaskRow } from '../tasks/task-row';
import { describeWork } from '../workspaces/authorship';
import { readBranch } from '../workspaces/branch-row';
import type { MadeCheckout, WorkspaceRequest } from '../workspaces/workspace-row';
import { describeConflicts } from './agent-messages';
import type { MovingDeps } from './deps';
import { captureState, proveAgain } from './moves';
import { changeBranch, stateId } from './standing-row';

/** Commits the merge if its conflicts are resolved, and else stores those that are not. Returns whether it is over. */
export async function concludeMerge(
  deps: MovingDeps,
  request: WorkspaceRequest,
  checkout: MadeCheckout,
  conflict: OpenConflict,
) {
  const { db, log, host, closing } = deps;
  const { name, commit } = conflict.theirs;
  const state = await captureState(deps, checkout);
  const paths = await host.branches.markResolved(checkout, state, conflict);
  if (paths.length > 0) {
    const problem = `Conflicts with ${name} remain. Resolve them and update again, or update to ask the agent again:\n${listPaths(paths)}`;
    const waits = conflict.isHandedOver ? { problem, stateId: stateId(state) } : null;
    // Those that were resolved are still searched for markers, in case they come back.
    const all = [...new Set([...paths, ...conflict.paths])];
    await log.commit((tx) => changeBranch(tx, checkout, () => ({ conflict: { ...conflict, paths: all, waits } })));
    return false;
  }

  if (state.merging?.includes(commit)) {
    await host.delivery.refuseUndeliverable(checkout);
    const message = `Merge ${name} into ${state.branch ?? checkout.branch}`;
    await host.delivery.commit(checkout, await describeWork(db, request, { title: message, message }), closing);
  }
  const { head, tree } = await captureState(deps, checkout);
  const isMerged = await host.branches.contains(checkout.repository, head, commit);
  await log.commit((tx) =>
    changeBranch(
      tx,
      checkout,
      async (_, users) => {
        // A proof that is already due on these files stays: a new request would not send its failure to the agent.
        const isCovered = ({ proofDue }: TaskRow) => proofDue?.stage === 'tree' && tree === state.tree;
        await proveAgain(
          tx,
          users.filter((task) => !isCovered(task)),
        );
        return { conflict: null, failure: null, ...(!isMerged && { update: null }) };
      },
      { mayMove: true },
    ),
  );
  if (!isMerged) throw new AppError('conflict', phrase`The merge of ${name} was given up before it was committed.`);
  return true;
}

/** One message for all of a workspace's checkouts. If no agent can take it, the conflicts wait for a person. */
export async function handOverConflicts({ db, log }: MovingDeps, request: WorkspaceRequest, all: MadeCheckout[]) {
  const { projectId, taskId } = request;
  const open: { checkout: MadeCheckout; repository: string; conflict: OpenConflict }[] = [];
  for (const checkout of all) {
    const { conflict } = await readBranch(db, checkout);
    if (conflict && !conflict.isHandedOver) open.push({ checkout, repository: checkout.name, conflict });
  }
  if (open.length === 0) return;

  async function noteHandedOver(tx: Tx, problem: string | null) {
    for (const { checkout, conflict } of open) {
      const waits = problem === null ? null : { problem, stateId: stateId(checkout.lastState) };
      const handedOver = { ...conflict, isHandedOver: true, waits };
      await changeBranch(tx, checkout, () => ({ conflict: handedOver }), { mayMove: true });
    }
  }

  const text = describeConflicts(open);
  try {
    await log.commit(async (tx) => {
      await noteHandedOver(tx, null);
      const task = await lockTask(tx, projectId, taskId);
      const session = await findSession(tx.db, projectId, { taskId });
      // An earlier one may still wait, for a usage limit or behind a failed turn.
      const isQueued = session && (await readQueue(tx.db, session.id)).some((message) => message.text === text);
      if (isQueued) await wake({ tx, task, session });
      else await deliver(tx, task, {}, { text, author: 'Taskproof' });
    });
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    await log.commit((tx) => noteHandedOver(tx, `The conflicts could not be handed to the agent. ${error.message}`));
  }
}
