import { and, count, eq, inArray, sql } from 'drizzle-orm';
import { newId } from '@/common/id';
import type { Person } from '@/domain/access';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase, tablePhrase } from '@/domain/phrase';
import { withStepIds } from '@/domain/step-ids';
import { storable } from '@/domain/storable';
import type { Step, Workflow, WorkflowDraft } from '@/domain/workflow';
import { faultsOf, faultText } from '@/domain/workflow-faults';
import type { Db } from '../db/database';
import { only } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { steps, workflows } from '../db/schema/workflows';
import type { Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import { lockProject } from '../team/projects';
import { findWorkflow, isSameName, listWorkflows, lockWorkflow, startStep } from './workflows';

/** Take this lock before adding, renaming or removing a workflow. Returns the project's workflows. */
export async function lockWorkflowList(tx: Tx, projectId: string) {
  await lockProject(tx, projectId);
  return listWorkflows(tx.db, projectId);
}

/** How many tasks each step holds, archived ones included and observed ones not. A step without any is left out. */
export async function countTasks(db: Db, workflowId: string): Promise<Partial<Record<string, number>>> {
  const rows = await db
    .select({ stepId: tasks.stepId, taskCount: count() })
    .from(tasks)
    .where(and(eq(tasks.workflowId, workflowId), eq(tasks.observed, false)))
    .groupBy(tasks.stepId);
  return Object.fromEntries(rows.map(({ stepId, taskCount }) => [stepId, taskCount]));
}

export async function addWorkflow(tx: Tx, projectId: string, draft: WorkflowDraft, synced: Workflow['synced'] = null) {
  const others = await lockWorkflowList(tx, projectId);
  if (others.length >= limits.workflowsPerProject) {
    throw new AppError(
      'precondition',
      phrase`A project has at most ${limits.workflowsPerProject} workflows. Delete one.`,
    );
  }
  refuseFaulty(draft, others);
  const workflowId = newId('workflow');
  await tx.db.insert(workflows).values({ ...columnsOf(draft), id: workflowId, projectId, synced });
  await writeSteps(tx, { projectId, workflowId }, draft.steps, []);
  return publishWorkflow(tx, projectId, workflowId);
}

/**
 * Where the tasks of deleted steps go, and who decided. `to` maps a stored step's id to the id of a step in the draft.
 */
export interface Relocations {
  to: Partial<Record<string, string>>;
  person: Person;
}

/**
 * A step of the draft updates the stored step with the same id; the others are added. The caller has called
 * `lockWorkflowList`, then `lockWorkflow`.
 */
export async function replaceWorkflow(
  tx: Tx,
  projectId: string,
  stored: Workflow,
  draft: WorkflowDraft,
  relocations?: Relocations,
) {
  const workflowId = stored.id;
  refuseFaulty(
    draft,
    (await listWorkflows(tx.db, projectId)).filter(({ id }) => id !== workflowId),
  );
  await tx.db.update(workflows).set(columnsOf(draft)).where(eq(workflows.id, workflowId));
  const ids = await writeSteps(tx, { projectId, workflowId }, draft.steps, stored.steps);

  const dropped = stored.steps.filter(({ id }) => !ids.has(id));
  const taskCounts = await countTasks(tx.db, workflowId);
  for (const { id: stepId, name } of dropped.filter(({ id }) => taskCounts[id])) {
    const toStepId = ids.get(relocations?.to[stepId] ?? '');
    if (!relocations || !toStepId) {
      throw new AppError(
        'precondition',
        phrase`The step "${name}" holds tasks. Say which step they go to, or move them first.`,
      );
    }
    tx.raise('step_dropped', { stepId, toStepId, person: relocations.person });
  }
  const leaving = inArray(
    steps.id,
    dropped.map(({ id }) => id),
  );
  await tx.db.update(steps).set({ position: null }).where(leaving);
  await moveObservedTasks(tx, dropped, await findWorkflow(tx.db, projectId, workflowId));
  tx.beforeCommit(`steps ${workflowId}`, async () => {
    await tx.db.delete(steps).where(leaving);
  });
  tx.raise('workflow_changed', { projectId, workflowId });
  return publishWorkflow(tx, projectId, workflowId);
}

/** The caller has called `lockWorkflowList`, then `lockWorkflow`. */
export async function removeWorkflow(tx: Tx, projectId: string, { id: workflowId, name, steps: own }: Workflow) {
  if (Object.keys(await countTasks(tx.db, workflowId)).length > 0) {
    throw new AppError('precondition', phrase`"${name}" holds tasks, which may be archived ones. Delete them first.`);
  }
  if ((await tx.db.$count(workflows, eq(workflows.projectId, projectId))) === 1) {
    throw new AppError('precondition', phrase`A project needs one workflow. Add another first.`);
  }
  await moveObservedTasks(tx, own, only((await listWorkflows(tx.db, projectId)).filter(({ id }) => id !== workflowId)));
  await tx.db.delete(workflows).where(eq(workflows.id, workflowId));
  tx.emit(projectStream(projectId), { type: 'workflow.deleted', workflowId });
}

/** Binds a workflow to a repository's file, or with null makes it editable. The caller holds the list's lock. */
export async function setSynced(tx: Tx, projectId: string, workflowId: string, synced: Workflow['synced']) {
  await tx.db.update(workflows).set({ synced }).where(eq(workflows.id, workflowId));
  return publishWorkflow(tx, projectId, workflowId);
}

/** Makes a new revision of what is stored, and sends it to everyone. */
async function publishWorkflow(tx: Tx, projectId: string, workflowId: string) {
  await tx.db
    .update(workflows)
    .set({ revision: sql`${workflows.revision} + 1` })
    .where(eq(workflows.id, workflowId));
  const workflow = await lockWorkflow(tx, { projectId, workflowId });
  tx.emit(projectStream(projectId), { type: 'workflow.put', workflow });
  return workflow;
}

/**
 * Moves observed tasks out of steps that are being deleted. They are in a step only because every task must be, so they
 * never block its deletion.
 */
async function moveObservedTasks(tx: Tx, leaving: Step[], to: Workflow) {
  const stepIds = leaving.map(({ id }) => id);
  await tx.db
    .update(tasks)
    .set({ workflowId: to.id, stepId: startStep(to).id })
    .where(and(inArray(tasks.stepId, stepIds), eq(tasks.observed, true)));
}

const columnsOf = ({ name, description, prompt, profile, kept }: WorkflowDraft) =>
  storable({ name, description, prompt, profile, kept });

function refuseFaulty(draft: WorkflowDraft, others: Workflow[]) {
  const [fault] = faultsOf(draft);
  if (fault) {
    const index = draft.steps.findIndex(({ id }) => id === fault.stepId);
    const inStep = index < 0 ? '' : phrase`, step "${draft.steps[index]?.name || index + 1}"`;
    throw new AppError('validation', phrase`Workflow "${draft.name}"${inStep}: ${tablePhrase(faultText[fault.code])}`);
  }
  if (others.some(({ name }) => isSameName(name, draft.name))) {
    throw new AppError('validation', phrase`A workflow named "${draft.name}" already exists. Pick another name.`);
  }
}

/** Returns each drafted step's stored id. */
async function writeSteps(tx: Tx, owner: { projectId: string; workflowId: string }, drafted: Step[], stored: Step[]) {
  const ids = new Map(drafted.map(({ id }) => [id, stored.some((step) => step.id === id) ? id : newId('step')]));
  for (const [position, step] of drafted.entries()) {
    const row = storable({ ...withStepIds(step, ids), ...owner, position });
    await tx.db.insert(steps).values(row).onConflictDoUpdate({ target: steps.id, set: row });
  }
  return ids;
}
