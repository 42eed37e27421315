import { isDeepStrictEqual } from 'node:util';
import { AppError } from '@/domain/error';
import { withStepIds } from '@/domain/step-ids';
import type { Workflow, WorkflowDraft } from '@/domain/workflow';
import type { SyncOutcome } from '@/domain/workflow-sync';
import { storable } from '../../db/storable';
import type { Tx } from '../../live/event-log';
import { addWorkflow, countTasks, lockWorkflowList, replaceWorkflow, setSynced } from '../../workflows/workflow-writes';
import { isSameName, lockWorkflow } from '../../workflows/workflows';
import { quoted } from '../format/place';
import { portableWorkflow } from '../format/write-file';

export interface Definition {
  draft: WorkflowDraft;
  synced: NonNullable<Workflow['synced']>;
}

/** Whether a file defines a workflow of that name, or may do so because it cannot be read. */
export type Holds = (file: string, name: string) => boolean;

const isSame = (a: WorkflowDraft, b: WorkflowDraft) =>
  isDeepStrictEqual(storable(portableWorkflow(a)), storable(portableWorkflow(b)));

/** Makes one stored workflow match its file, or refuses to. */
export async function applyWorkflow(
  tx: Tx,
  projectId: string,
  { draft, synced }: Definition,
  holds: Holds,
): Promise<SyncOutcome> {
  const namesake = (await lockWorkflowList(tx, projectId)).find(({ name }) => isSameName(name, draft.name));
  if (!namesake) {
    await addWorkflow(tx, projectId, draft, synced);
    return 'created';
  }

  const stored = await lockWorkflow(tx, { projectId, workflowId: namesake.id });
  const isUnchanged = isSame(stored, draft);
  const isBound = stored.synced?.file === synced.file;
  if (!stored.synced && !isUnchanged) {
    throw new AppError('conflict', 'A different workflow here has this name. Rename one of them.');
  }
  if (stored.synced && !isBound && holds(stored.synced.file, stored.name)) {
    throw new AppError('conflict', `It is already synced from ${stored.synced.file}. Rename one of them.`);
  }

  if (!isUnchanged) {
    const matched = withStoredSteps(draft, stored);
    await refuseDroppingTasks(tx, stored, matched);
    await replaceWorkflow(tx, projectId, stored, matched);
  }
  if (!isBound) await setSynced(tx, projectId, stored.id, synced);
  return isUnchanged && isBound ? 'unchanged' : 'updated';
}

/** A step is the stored one of the same name. Several of one name pair up in order. */
function withStoredSteps(draft: WorkflowDraft, stored: Workflow): WorkflowDraft {
  const unmatched = [...stored.steps];
  const ids = new Map<string, string>();
  for (const step of draft.steps) {
    const index = unmatched.findIndex(({ name }) => isSameName(name, step.name));
    const [match] = index < 0 ? [] : unmatched.splice(index, 1);
    if (match) ids.set(step.id, match.id);
  }
  return { ...draft, steps: draft.steps.map((step) => withStepIds(step, ids)) };
}

async function refuseDroppingTasks(tx: Tx, stored: Workflow, draft: WorkflowDraft) {
  const held = await countTasks(tx.db, stored.id);
  const dropped = stored.steps.find(({ id }) => held[id] && !draft.steps.some((step) => step.id === id));
  if (!dropped) return;
  throw new AppError(
    'precondition',
    `The file drops the step ${quoted(dropped.name)}, which holds tasks, archived or not. Move them, or put it back.`,
  );
}
