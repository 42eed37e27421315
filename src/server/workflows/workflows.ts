import { asc, eq } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { standardWorkflow, type Workflow } from '@/domain/workflow';
import type { Db } from '../db/database';
import { newId } from '../db/id';
import { steps, workflows } from '../db/schema/workflows';

export async function addStandardWorkflow(db: Db, projectId: string) {
  const workflowId = newId('workflow');
  await db.insert(workflows).values({ id: workflowId, projectId, name: standardWorkflow.name });
  await db
    .insert(steps)
    .values(
      standardWorkflow.steps.map((step, position) => ({ ...step, id: newId('step'), projectId, workflowId, position })),
    );
}

export async function listWorkflows(db: Db, projectId: string): Promise<Workflow[]> {
  const rows = await db
    .select()
    .from(workflows)
    .innerJoin(steps, eq(steps.workflowId, workflows.id))
    .where(eq(workflows.projectId, projectId))
    .orderBy(asc(workflows.ordinal), asc(steps.position));
  const byId = new Map<string, Workflow>();
  for (const { workflows: row, steps: step } of rows) {
    const workflow = byId.get(row.id) ?? { id: row.id, name: row.name, steps: [] };
    const { id, name, isStart, completeTaskOnEnter, events } = step;
    workflow.steps.push({ id, name, isStart, completeTaskOnEnter, events });
    byId.set(row.id, workflow);
  }
  return [...byId.values()];
}

/** By id or by name; with neither, the project's first. */
export async function findWorkflow(db: Db, projectId: string, reference: string | undefined) {
  const all = await listWorkflows(db, projectId);
  return pick(all, reference ?? all[0]?.id ?? '', 'workflow');
}

export const findStep = (workflow: Workflow, reference: string) => pick(workflow.steps, reference, 'step');

function pick<Item extends { id: string; name: string }>(items: Item[], reference: string, noun: string) {
  const found =
    items.find(({ id, name }) => id === reference || name === reference) ??
    items.find(({ name }) => name.toLowerCase() === reference.toLowerCase());
  if (found) return found;
  throw new AppError(
    'not_found',
    `There is no ${noun} named "${reference}". Choose from: ${items.map(({ name }) => name).join(', ')}.`,
  );
}
