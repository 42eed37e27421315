import { and, asc, eq, getTableColumns, isNotNull, type SQL } from 'drizzle-orm';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { type Phrase, phrase } from '@/domain/phrase';
import { type Steps, startIndex, type Workflow } from '@/domain/workflow';
import { type Db, only, readTogether } from '../db/database';
import { lockOnce } from '../db/held-locks';
import { steps, workflows } from '../db/schema/workflows';
import type { Tx } from '../live/event-log';

const { projectId: _project, ordinal: _ordinal, ...workflowColumns } = getTableColumns(workflows);
const { projectId: _stepProject, position: _position, ...stepColumns } = getTableColumns(steps);

const readWorkflows = (pool: Db, where: SQL | undefined) =>
  readTogether(pool, async (db): Promise<Workflow[]> => {
    const rows = await db.select(workflowColumns).from(workflows).where(where).orderBy(asc(workflows.ordinal));
    const stepRows = await db
      .select(stepColumns)
      .from(steps)
      .innerJoin(workflows, eq(workflows.id, steps.workflowId))
      .where(and(where, isNotNull(steps.position)))
      .orderBy(asc(steps.position));
    return rows.map((row) => ({
      ...row,
      steps: stepRows.filter(({ workflowId }) => workflowId === row.id).map(({ workflowId: _, ...step }) => step),
    }));
  });

export const listWorkflows = (db: Db, projectId: string) => readWorkflows(db, eq(workflows.projectId, projectId));

/** By id or by name; with neither, the project's first. */
export async function findWorkflow(db: Db, projectId: string, reference: string | undefined) {
  const all = await listWorkflows(db, projectId);
  return pick(all, reference ?? all[0]?.id ?? '', phrase`workflow`);
}

/** Moves and edits both take this lock, so a move sees the committed order and a step's true number of tasks. */
export async function lockWorkflow(tx: Tx, { projectId, workflowId }: { projectId: string; workflowId: string }) {
  const where = and(eq(workflows.projectId, projectId), eq(workflows.id, workflowId));
  await lockOnce(tx.db, workflowId, () =>
    tx.db.select({ id: workflows.id }).from(workflows).where(where).for('no key update'),
  );
  const [workflow] = await readWorkflows(tx.db, where);
  if (!workflow) throw new AppError('not_found', phrase`There is no workflow ${workflowId}. It may have been deleted.`);
  return workflow;
}

export const findStep = (workflow: Steps, reference: string) => pick(workflow.steps, reference, phrase`step`);

export const startStep = (workflow: Steps) => only(workflow.steps.slice(startIndex(workflow)));

export const isSameName = (a: string, b: string) => a.trim().toLowerCase() === b.trim().toLowerCase();

/** The name with the first suffix that makes it differ from all that are taken, cut so that the two fit the limit. */
export function freeName(name: string, taken: string[], suffixOf: (number: number) => string) {
  for (let number = 1; ; number++) {
    const suffix = suffixOf(number);
    const candidate = name.slice(0, limits.nameCharacters - suffix.length).toWellFormed() + suffix;
    if (!taken.some((other) => isSameName(other, candidate))) return candidate;
  }
}

function pick<Item extends { id: string; name: string }>(items: Item[], reference: string, noun: Phrase) {
  const found =
    items.find(({ id, name }) => id === reference || name === reference) ??
    items.find(({ name }) => isSameName(name, reference));
  if (found) return found;
  throw new AppError(
    'not_found',
    phrase`There is no ${noun} named "${reference}". Choose from: ${items.map(({ name }) => name).join(', ')}.`,
  );
}
