import { isDeepStrictEqual } from 'node:util';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { storable } from '@/domain/storable';
import type { Workflow, WorkflowDraft } from '@/domain/workflow';
import type { SyncOutcome } from '@/domain/workflow-sync';
import type { Tx } from '../../live/event-log';
import { addWorkflow, lockWorkflowList, replaceWorkflow, setSynced } from '../../workflows/workflow-writes';
import { isSameName, lockWorkflow } from '../../workflows/workflows';
import { portableWorkflow } from '../format/write-file';
import { matchSteps } from '../match-steps';

export interface Definition {
  draft: WorkflowDraft;
  synced: NonNullable<Workflow['synced']>;
}

/** Whether a file defines a workflow of that name, or may do so because it cannot be read. */
export type DefinesWorkflow = (file: string, name: string) => boolean;

const isSame = (a: WorkflowDraft, b: WorkflowDraft) =>
  isDeepStrictEqual(storable(portableWorkflow(a)), storable(portableWorkflow(b)));

/** Makes one stored workflow match its file, or refuses to. */
export async function applyWorkflow(
  tx: Tx,
  projectId: string,
  { draft, synced }: Definition,
  holds: DefinesWorkflow,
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
    throw new AppError('conflict', phrase`A different workflow here has this name. Rename one of them.`);
  }
  if (stored.synced && !isBound && holds(stored.synced.file, stored.name)) {
    throw new AppError('conflict', phrase`It is already synced from ${stored.synced.file}. Rename one of them.`);
  }

  if (!isUnchanged) await replaceWorkflow(tx, projectId, stored, (await matchSteps(tx.db, stored, draft)).matched);
  if (!isBound) await setSynced(tx, projectId, stored.id, synced);
  return isUnchanged && isBound ? 'unchanged' : 'updated';
}
