import { eq } from 'drizzle-orm';
import { firstLine } from '@/domain/first-line';
import { tasks } from '../db/schema/tasks';
import type { EventLog } from '../live/event-log';
import type { Signals } from '../live/signal';
import { listTeammates } from '../team/members';
import type { Presence } from './presence';
import type { Push } from './push';

/** Pushes what one person says to another: a mention, a request for a review, or a review. */
export async function tellAddressed(
  { log, presence, push }: { log: EventLog; presence: Presence; push: Push },
  { projectId, taskId, userIds, reason, detail, threadId }: Signals['people_addressed'],
) {
  const [task] = await log.db.select({ title: tasks.title }).from(tasks).where(eq(tasks.id, taskId));
  if (!task) return;
  const recipients = async () =>
    (await listTeammates(log.db, projectId))
      .map(({ id }) => id)
      .filter((id) => userIds.includes(id) && !presence.isLookingAt(id, taskId));
  const path = `/tasks/${taskId}${threadId ? `?thread=${threadId}` : ''}`;
  const message = { reason, title: task.title, detail: firstLine(detail), path };
  // A topic of its own, so that the agent's news does not replace it on the way.
  await push.send(`${taskId} ${userIds.join()}`, recipients, message);
}
