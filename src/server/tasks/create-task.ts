import type { AgentActor, Person } from '@/domain/access';
import { branchName } from '@/domain/branch-name';
import type { CreateTaskInput } from '@/domain/task-input';
import { startIndex } from '@/domain/workflow';
import { findAgent } from '../agents/agents';
import { only } from '../db/database';
import { newId } from '../db/id';
import { tasks } from '../db/schema/tasks';
import { addCheck } from '../evidence/checks';
import type { Tx } from '../live/event-log';
import { findStep, findWorkflow, lockWorkflow } from '../workflows/workflows';
import { planWorkspace } from '../workspaces/plan';
import type { Source } from '../workspaces/repositories';
import { addDependencies } from './dependencies';
import { lockTask } from './task-row';
import { transition } from './transition';

/** Returns the new task's id. A subtask follows its parent's workflow, unless it names another. */
export async function createTask(
  tx: Tx,
  actor: Person | AgentActor,
  input: CreateTaskInput,
  folders: { root: string; sources: Source[]; folder?: string },
) {
  const { projectId } = actor;
  const { title, prompt, agentId, parentId, fixAttempts, borrow: borrowsWorkspace } = input;
  const id = newId('task');
  await findAgent(tx.db, { projectId, id: agentId });
  const parent = parentId ? await lockTask(tx, projectId, parentId) : undefined;
  const { id: workflowId } = await findWorkflow(tx.db, projectId, input.workflow ?? parent?.workflowId);
  const workflow = await lockWorkflow(tx, { projectId, workflowId });
  const step = input.step ? findStep(workflow, input.step) : only(workflow.steps.slice(startIndex(workflow)));
  const branch = branchName(title, id);
  const workspaceId = await planWorkspace(tx, folders.root, { ...input, projectId, branch, ...folders });

  const task = only(
    await tx.db
      .insert(tasks)
      .values({
        ...{ id, projectId, title, prompt, agentId, parentId, workspaceId, borrowsWorkspace, workflowId },
        ...{ stepId: step.id, state: 'todo', fixAttempts },
        ...{ createdAt: tx.now, updatedAt: tx.now, enteredStepAt: tx.now },
      })
      .returning(),
  );
  for (const spec of input.checks) await addCheck(tx.db, projectId, { taskId: id }, spec);
  if (input.after.length > 0) await addDependencies(tx, task, input.after);
  await transition(tx, workflow, task, { type: 'admit', step }, { by: actor, occasion: 'creation' });
  return id;
}
