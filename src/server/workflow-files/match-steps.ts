import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { withStepIds } from '@/domain/step-ids';
import type { Workflow, WorkflowDraft } from '@/domain/workflow';
import type { Db } from '../db/database';
import { countTasks } from '../workflows/workflow-writes';
import { isSameName } from '../workflows/workflows';
import { quoted } from './format/file-position';

/**
 * Readies a file's workflow to replace a stored one. A step is the stored one of the same name, so its tasks stay put;
 * several of one name pair up in order. Dropping a step that holds tasks is refused.
 */
export async function matchSteps(db: Db, stored: Workflow, draft: WorkflowDraft) {
  const dropped = [...stored.steps];
  const ids = new Map<string, string>();
  for (const step of draft.steps) {
    const index = dropped.findIndex(({ name }) => isSameName(name, step.name));
    const [match] = index < 0 ? [] : dropped.splice(index, 1);
    if (match) ids.set(step.id, match.id);
  }

  const taskCounts = await countTasks(db, stored.id);
  const occupied = dropped.find(({ id }) => taskCounts[id]);
  if (occupied) {
    throw new AppError(
      'precondition',
      phrase`The file drops the step ${quoted(occupied.name)} of ${quoted(stored.name)}, which holds tasks, archived or not. Move them, or put it back.`,
    );
  }
  const matched: WorkflowDraft = { ...draft, steps: draft.steps.map((step) => withStepIds(step, ids)) };
  return { matched, dropped };
}
