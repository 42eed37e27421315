// What an agent is told. No commit's message is quoted: whoever can push could put instructions there.
import type { MergeConflict } from '@/domain/checkout-move';
import { listPaths } from '@/domain/paths';
import type { Tx } from '../live/event-log';
import { findSession, updateSession } from '../sessions/chat';
import type { TaskRow } from '../tasks/task-row';

const READ_AGAIN = 'Files may have changed since you last saw them, so read one again before you edit it.';

export const notices = {
  merged: (repository: string, source: string) =>
    `Taskproof has merged ${source} into your branch of ${repository}. ${READ_AGAIN}`,
  rebased: (repository: string, source: string) =>
    `Taskproof has rebased your branch of ${repository} on ${source}. ${READ_AGAIN}`,
  tookIn: (repository: string) =>
    `Others have pushed commits to your branch of ${repository}, and Taskproof has brought them in. See "git log", and keep their work. ${READ_AGAIN}`,
  replaced: (repository: string) =>
    `Your branch of ${repository} has been replaced with the one on its remote. See "git log". ${READ_AGAIN}`,
};

export function describeConflicts(open: { repository: string; conflict: MergeConflict }[]) {
  const merges = open.map(({ repository, conflict: { theirs, paths } }) =>
    [
      `Taskproof is merging ${theirs.name} into your branch of ${repository}, and these files conflict:`,
      listPaths(paths),
    ].join('\n'),
  );
  return [
    ...merges,
    'In each conflict, the part after <<<<<<< is this task’s, and the part before >>>>>>> is what came in. Keep what both sides meant to do, and remove the markers. If a file has none, because it is binary or one side deleted it, leave it as it should be and run "git add" or "git rm" on it.',
    'Do not abort the merge, rebase or push. When your turn ends, Taskproof commits the merge and runs the checks again.',
  ].join('\n\n');
}

/** Has the notice go out with each task's next message. Returns false if a turn is running, whose end would drop it. */
export async function briefAgents(tx: Tx, users: TaskRow[], notice: string) {
  let isBriefed = true;
  for (const task of users) {
    const session = await findSession(tx.db, task.projectId, { taskId: task.id });
    if (session?.state === 'running') isBriefed = false;
    else if (session && !session.briefing?.includes(notice)) {
      await updateSession({ tx, task, session }, { briefing: [session.briefing, notice].filter(Boolean).join('\n\n') });
    }
  }
  return isBriefed;
}
