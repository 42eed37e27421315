import { eq } from 'drizzle-orm';
import { refusesSends } from '@/domain/session';
import { policyOf } from '@/domain/session-policy';
import { isActive } from '@/domain/task';
import { tasks } from '../db/schema/tasks';
import type { EventLog, Tx } from '../live/event-log';
import { tryLockTask } from '../tasks/task-row';
import { applyEvent, type Chat, listSessions } from './chat';
import { dropMessagesOf } from './departed-author';
import { closeProseQuestions } from './prose-question';
import { dropPrompt, hasQueued } from './queue';
import { deliverHeld, runStepActions } from './step-actions';
import { noticeSinceTurnBegan } from './transcript';
import { interrupt, releaseRuntime, wake } from './turns';

const lockTasksIn = (tx: Tx, workspaceId: string) =>
  tx.db.select().from(tasks).where(eq(tasks.workspaceId, workspaceId)).orderBy(tasks.id).for('no key update');

/** A run starts its own chats again, by its own rules. */
async function failedBeforeFirstPrompt(chat: Chat) {
  const { tx, session } = chat;
  if (session.state !== 'failed' || session.turns > 0 || session.replacedBy || policyOf(session).run) return false;
  return (await noticeSinceTurnBegan(tx.db, session)) === 'start_failed' && hasQueued(chat);
}

/** What sessions do when their task changes. It commits with the change, so a crash cannot come between the two. */
export function reactToTasks(log: EventLog) {
  log.during('step_actions_due', runStepActions);
  log.during('stopped_working', dropMessagesOf);

  log.during('step_left', async ({ taskId }, tx) => {
    const task = await tryLockTask(tx, taskId);
    if (!task) return;
    for (const session of await listSessions(tx.db, taskId)) {
      await dropPrompt({ tx, task, session });
      await closeProseQuestions({ tx, task, session });
    }
  });

  log.during('delivery_due', async ({ taskId }, tx) => {
    const task = await tryLockTask(tx, taskId);
    if (task) await deliverHeld(tx, task);
  });

  log.during('workspace_replaced', async ({ workspaceId }, tx) => {
    for (const task of await lockTasksIn(tx, workspaceId)) {
      for (const session of await listSessions(tx.db, task.id)) {
        const chat = { tx, task, session };
        const notice = await noticeSinceTurnBegan(tx.db, session);
        const couldNotStart = notice === 'start_failed' || notice === 'resume_failed';
        await releaseRuntime(
          chat,
          'runtime_gone',
          'cancelled',
          session.state === 'running' ? { code: 'workspace_replaced' } : undefined,
        );
        // A message that could not go out for want of the workspace goes now. A queue that a person stopped stays.
        const mayGoOn = !task.archived && !refusesSends(session.state) && !policyOf(session).run;
        if (couldNotStart && mayGoOn && (await hasQueued(chat))) await wake(chat);
      }
    }
  });

  log.during('workspace_repaired', async ({ workspaceId }, tx) => {
    for (const task of await lockTasksIn(tx, workspaceId)) {
      if (task.archived || !isActive(task.state)) continue;
      for (const session of await listSessions(tx.db, task.id)) {
        const chat = { tx, task, session };
        if (await failedBeforeFirstPrompt(chat)) await wake(chat);
      }
    }
  });

  log.during('task_ended', async ({ taskId, how }, tx) => {
    const task = await tryLockTask(tx, taskId);
    if (!task) return;
    // The completing step's own prompt goes out, even to an agent that was released.
    if (how === 'completed') await deliverHeld(tx, task);
    for (const session of await listSessions(tx.db, taskId)) {
      const chat = { tx, task, session };
      if (how === 'completed') await applyEvent(chat, 'task_completed');
      else await interrupt(chat, how === 'archived' ? 'end' : 'cancel');
    }
  });
}
