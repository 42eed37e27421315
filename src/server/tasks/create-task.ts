import { newId } from '@/common/id';
import type { Mover } from '@/domain/access';
import { branchName } from '@/domain/branch-name';
import type { Source } from '@/domain/git-state';
import { refuseForkCode, refuseProvingTask } from '@/domain/intake';
import { phrase } from '@/domain/phrase';
import { refuseEntrant, refuseUndecidedRace } from '@/domain/race-refusals';
import { summaryOfNewRace } from '@/domain/race-summary';
import type { CreateTaskInput } from '@/domain/task-input';
import { findAgent } from '../agents/agents';
import { claimUploads } from '../attachments/uploads';
import { only } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { addCheck } from '../evidence/checks';
import type { Tx } from '../live/event-log';
import { findStep, findWorkflow, lockWorkflow, startStep } from '../workflows/workflows';
import { planWorkspace, refuseUnusableLabel } from '../workspaces/plan';
import { authorOf } from './author';
import { addDependencies } from './dependencies';
import { findTaskRow, lockTask, refuseObserved, type TaskRow, updateTask } from './task-row';
import { transition } from './transition';

interface Circumstances {
  root: string;
  sources: Source[];
  /** Work in place, in this folder. */
  folder?: string;
  /** It works where this workspace does, if that asked for a runner's label. */
  likeWorkspaceId?: string;
  /** Something other than its workflow starts its work, so its first step's actions do not run. */
  idle?: boolean;
  runOfId?: string;
  /** The race's task, whose title names the branch. */
  entrantOf?: Pick<TaskRow, 'id' | 'title'>;
  /** The person for whom it is made, who is its author too. By default whoever makes it, else as its parent has it. */
  assigneeId?: string;
  issue?: TaskRow['issue'];
  provesPull?: TaskRow['provesPull'];
}

async function storeOpening(tx: Tx, task: TaskRow, input: CreateTaskInput) {
  const { attachmentIds = [], planFirst = false, settings } = input;
  if (attachmentIds.length === 0 && !planFirst && !settings) return;
  const attachments = await claimUploads(tx.db, task, attachmentIds);
  await updateTask(tx, task, { opening: { agentId: task.agentId, settings: settings ?? {}, planFirst, attachments } });
}

/** Returns the new task's id. A subtask follows its parent's workflow, unless it names another. */
export async function createTask(
  tx: Tx,
  actor: Mover & { projectId: string },
  input: CreateTaskInput,
  { root, idle, runOfId, entrantOf, assigneeId, issue, provesPull, ...where }: Circumstances,
) {
  const { projectId } = actor;
  const { title, prompt, agentId, parentId, fixAttempts, borrow: borrowsWorkspace } = input;
  const id = newId('task');
  // A run finds out for itself, and says so, that its agent was removed.
  if (!runOfId && !provesPull) await findAgent(tx.db, { projectId, id: agentId });
  const parent = parentId ? await lockTask(tx, projectId, parentId) : undefined;
  if (parent) refuseObserved(parent);
  if (parent) refuseProvingTask(parent, phrase`has no subtasks`);
  if (parent) refuseEntrant(parent, phrase`has no subtasks`);
  const earlier = input.fromTaskId ? await findTaskRow(tx.db, projectId, input.fromTaskId) : undefined;
  if (earlier) refuseForkCode(earlier);
  if (earlier) refuseUndecidedRace(earlier);
  const { id: workflowId } = await findWorkflow(tx.db, projectId, input.workflow ?? parent?.workflowId);
  const workflow = await lockWorkflow(tx, { projectId, workflowId });
  const step = input.step ? findStep(workflow, input.step) : startStep(workflow);
  const branch = branchName(entrantOf?.title ?? title, id);
  const workspaceId = await planWorkspace(tx, root, { ...input, projectId, branch, ...where });
  if (input.runnerLabel) await refuseUnusableLabel(tx, workspaceId, projectId, input.runnerLabel);
  const personId = assigneeId ?? (actor.kind === 'person' ? actor.userId : undefined);

  const task = only(
    await tx.db
      .insert(tasks)
      .values({
        id,
        projectId,
        title,
        prompt,
        agentId,
        parentId,
        workspaceId,
        borrowsWorkspace,
        workflowId,
        stepId: step.id,
        state: 'todo',
        fixAttempts,
        runOfId,
        race: input.race && summaryOfNewRace(input.race.rivals.length + 1),
        entrantOfId: entrantOf?.id,
        issue,
        provesPull,
        authorId: personId ?? (parent && (await authorOf(tx.db, parent))),
        assigneeId: personId ?? parent?.assigneeId,
        createdAt: tx.now,
        updatedAt: tx.now,
        enteredStepAt: tx.now,
      })
      .returning(),
  );
  await storeOpening(tx, task, input);
  for (const spec of input.checks) await addCheck(tx.db, projectId, { taskId: id }, spec);
  if (input.after.length > 0) await addDependencies(tx, task, input.after);
  if (input.race) tx.raise('race_requested', { taskId: id, by: actor, plan: input.race });
  await transition(tx, workflow, task, { type: 'admit', step }, { by: actor, occasion: 'creation', idle });
  return id;
}
