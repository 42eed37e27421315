import { eq } from 'drizzle-orm';
import { isLive } from '@/domain/session';
import { drivesWorkflow } from '@/domain/session-lifecycle';
import { isActive } from '@/domain/task';
import { findAgent } from '../agents/agents';
import { tasks } from '../db/schema/tasks';
import type { EventLog, Tx } from '../live/event-log';
import { type TaskRow, tryLockTask, updateTask } from '../tasks/task-row';
import { applyEvent, type Chat, createChat, listSessions } from './chat';
import { enqueue, inheritQueue, readQueue } from './queue';
import { hasWorkflowPrompt } from './transcript';
import { interrupt, letGo, wake } from './turns';

/** What sessions do when their task changes. It commits with the change, so a crash cannot come between the two. */
export function reactToTasks(log: EventLog) {
  log.during('agent_due', async ({ taskId }, tx) => {
    const task = await tryLockTask(tx, taskId);
    if (!task) return;
    const chat = (await drivingChat(tx, task)) ?? (await startChat(tx, task, task.agentId));
    if (!(await isOnTheTask(chat))) await enqueue(chat, { text: task.prompt, author: null, attachments: [] });
    await wake(chat);
  });

  log.during('workspace_replaced', async ({ workspaceId }, tx) => {
    const users = await tx.db
      .select()
      .from(tasks)
      .where(eq(tasks.workspaceId, workspaceId))
      .orderBy(tasks.id)
      .for('no key update');
    for (const task of users) {
      for (const session of await listSessions(tx.db, task.id)) {
        await letGo(
          { tx, task, session },
          'runtime_gone',
          'cancelled',
          session.state === 'running' ? { code: 'workspace_replaced' } : undefined,
        );
      }
    }
  });

  log.during('task_ended', async ({ taskId, how }, tx) => {
    const task = await tryLockTask(tx, taskId);
    if (!task) return;
    for (const session of await listSessions(tx.db, taskId)) {
      const chat = { tx, task, session };
      if (how === 'completed') await applyEvent(chat, 'task_completed');
      else await interrupt(chat, how === 'archived' ? 'end' : 'cancel');
    }
  });
}

/** It is about to get the task's description, or is working and has had it. It is not handed the task a second time. */
async function isOnTheTask({ tx, session }: Chat) {
  if ((await readQueue(tx.db, session.id)).some(({ author }) => author === null)) return true;
  return session.state === 'running' && (await hasWorkflowPrompt(tx.db, session.id));
}

async function drivingChat(tx: Tx, task: TaskRow): Promise<Chat | undefined> {
  const session = (await listSessions(tx.db, task.id)).find((row) => isLive(row.state) && drivesWorkflow(row, task));
  return session && { tx, task, session };
}

/** A new conversation in the task's workspace. It becomes primary if the task is active and nobody drives it. */
export async function startChat(tx: Tx, task: TaskRow, agentId: string) {
  const agent = await findAgent(tx.db, { projectId: task.projectId, id: agentId });
  const takesOver = task.primarySessionId === null || (isActive(task.state) && !(await drivingChat(tx, task)));
  const chat = await createChat(tx, task, agent);
  if (!takesOver) return chat;
  // What waited for an agent that never got to its first turn goes to the one that takes its place.
  const unborn = (await listSessions(tx.db, task.id)).find(
    ({ id, turnPosition }) => id === task.primarySessionId && turnPosition === 0,
  );
  if (unborn) await inheritQueue(chat, { tx, task, session: unborn });
  await updateTask(tx, task, { primarySessionId: chat.session.id });
  return chat;
}
