import type { Logger } from 'pino';
import type { Person } from '@/domain/access';
import { AppError } from '@/domain/error';
import { isOwnCheckout } from '@/domain/git-state';
import type { ResendPreview } from '@/domain/history';
import type { MessageAddress, ResendInput } from '@/domain/history-input';
import { phrase } from '@/domain/phrase';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import type { EventLog } from '../live/event-log';
import { earlierResult } from '../live/request-key';
import { requireSession, type SessionRow, updateSession } from '../sessions/chat';
import { settleRewind } from '../sessions/copied-chat';
import { putNotice } from '../sessions/transcript';
import { interrupt, wake } from '../sessions/turns';
import { commitOnTask } from '../tasks/change-task';
import { refuseArchived, updateTask } from '../tasks/task-row';
import type { Snapshots } from '../workspaces/snapshots';
import { admit, refuseWhileAgentWorks } from '../workspaces/workspace-row';
import type { Workspaces } from '../workspaces/workspaces';
import { filesAreMissing, findBranchPoint, findFilesAt, stateIn } from './branch-point';
import { copyChat } from './copy-chat';

export interface HistoryDeps {
  db: Db;
  log: EventLog;
  logger: Logger;
  host: Host;
  root: string;
  workspaces: Workspaces;
  snapshots: Snapshots;
}

interface Resent {
  taskId: string;
  sessionId: string;
  state: SessionRow['state'];
}

const OPERATION = 'history.resend';
const PREVIEWED_PATHS = 8;
const FILES_KEPT_BRIEFING = 'The files may hold changes that were made after the conversation that you know of.';

async function findEditPoint(db: Db, session: SessionRow, position: number) {
  if (session.replacedBy) {
    throw new AppError('conflict', phrase`An edit has already replaced this chat. Edit the chat that took its place.`);
  }
  const point = await findBranchPoint(db, session, position);
  if (point.side !== 'before') throw new AppError('validation', phrase`Message ${position} was not sent to the agent.`);
  return point;
}

async function findEdit(deps: HistoryDeps, { projectId, name }: Person, address: MessageAddress) {
  const request = { projectId, taskId: address.taskId, by: name };
  const { checkouts } = await admit(deps.db, request);
  const session = await requireSession(deps.db, projectId, address);
  const point = await findEditPoint(deps.db, session, address.position);
  if (checkouts.some(isOwnCheckout)) return { request, session, files: 'own_checkout' as const };
  return { request, session, files: await findFilesAt(deps, session, point, checkouts) };
}

/** What going back to a message would do to the files. It starts no agent, and changes nothing. */
export async function previewResend(
  deps: HistoryDeps,
  person: Person,
  address: MessageAddress,
): Promise<ResendPreview> {
  const { host, workspaces } = deps;
  const { request, files } = await findEdit(deps, person, address);
  if (typeof files === 'string') return { missingFiles: files, paths: [], changedFiles: 0, hasLaterCommits: false };

  const { checkouts } = await workspaces.open(request, 'view');
  const changed: string[][] = [];
  let hasLaterCommits = false;
  for (const checkout of checkouts) {
    const then = stateIn(files, checkout, 'before');
    if (!then) continue;
    const now = await host.checkouts.readState(checkout);
    const entries = await host.trees.changedEntries(host.trees.storeOf(checkout), { from: now.tree, to: then.tree });
    changed.push(entries.map(({ path }) => (checkouts.length > 1 ? `${checkout.name}/${path}` : path)));
    hasLaterCommits ||= now.head !== then.head;
  }
  const paths = changed.flat();
  return { missingFiles: null, paths: paths.slice(0, PREVIEWED_PATHS), changedFiles: paths.length, hasLaterCommits };
}

/** Edit and resend: a new chat goes on from just before the message, and the files go back to that point. */
export async function resend(deps: HistoryDeps, person: Person, input: ResendInput): Promise<Resent> {
  const { db, log, logger, workspaces, snapshots } = deps;
  const findEarlier = () => earlierResult<Resent>(db, { projectId: person.projectId, operation: OPERATION, input });
  try {
    const { request, session, files } = await findEdit(deps, person, input);
    if (input.keepFiles) return await replaceChat(log, person, input, session.id, null);
    if (typeof files === 'string') throw filesAreMissing(files);

    return await workspaces.exclusively(request, async (workspace) => {
      // Another edit may have had the workspace's turn first.
      await findEditPoint(
        db,
        await requireSession(db, person.projectId, { ...input, sessionId: session.id }),
        input.position,
      );
      await refuseWhileAgentWorks(db, workspace.id);
      const { replacedSnapshotId, apply } = await snapshots.prepareRewind(workspace, files, 'before');
      const resent = await replaceChat(log, person, input, session.id, { snapshotId: files.id, replacedSnapshotId });
      try {
        await apply();
        await settleRewind(log, { id: resent.sessionId, taskId: resent.taskId });
      } catch (error) {
        // The rewind is still due. The agent's start tries it again, and tells the chat if that fails too.
        logger.warn({ err: error, taskId: input.taskId }, 'Could not take the files back for an edited message');
      }
      return resent;
    });
  } catch (error) {
    // A repeated request is refused above for what its first try did.
    const earlier = await findEarlier();
    if (earlier) return earlier;
    throw error;
  }
}

function replaceChat(
  log: EventLog,
  actor: Person,
  input: ResendInput,
  sessionId: string,
  rewind: { snapshotId: string; replacedSnapshotId: string } | null,
) {
  return commitOnTask(log, actor, OPERATION, input, async (tx, task, person): Promise<Resent> => {
    refuseArchived(task);
    const old = { tx, task, session: await requireSession(tx.db, task.projectId, { taskId: task.id, sessionId }) };
    const point = await findEditPoint(tx.db, old.session, input.position);
    if (old.session.state === 'running') {
      throw new AppError(
        'conflict',
        phrase`${old.session.agentName} is working. Wait for its turn to end, or stop it.`,
      );
    }
    const chat = await copyChat(tx, task, old.session, point, {
      notice: { code: rewind ? 'message_edited' : 'message_edited_files_kept' },
      briefing: rewind ? null : FILES_KEPT_BRIEFING,
      person,
      text: input.text,
    });
    await updateSession(chat, { followUp: old.session.followUp, rewindDue: rewind?.snapshotId ?? null });

    await interrupt(old, 'end');
    const replacedBy = { sessionId: chat.session.id, snapshotId: rewind?.replacedSnapshotId ?? null };
    // It is not retired either, or a handoff back to its agent would take it up again.
    await updateSession(old, { replacedBy, retired: false, rewindDue: null });
    await putNotice(old, { code: 'chat_replaced' });

    await updateTask(tx, task, {
      primarySessionId: task.primarySessionId === sessionId ? chat.session.id : task.primarySessionId,
      automaticMoves: 0,
      fixesSent: 0,
      agentMessages: 0,
    });
    if (rewind) tx.raise('person_acted', { person, taskId: task.id, action: 'rewound' });
    await wake(chat);
    return { taskId: task.id, sessionId: chat.session.id, state: chat.session.state };
  });
}
