import type { Person } from '@/domain/access';
import type { ThreadSubject } from '@/domain/comment';
import { firstLine } from '@/domain/first-line';
import { mentionedIn } from '@/domain/person-mention';
import type { UnreadMention } from '@/domain/task-review';
import type { Tx } from '../live/event-log';
import { type TaskRow, updateReview } from '../tasks/task-row';
import { listTeammates } from '../team/members';

function panelOf(subject: ThreadSubject): UnreadMention['panel'] {
  if (subject.kind === 'lines') return 'changes';
  return subject.kind === 'plan' && subject.source === 'saved' ? 'details' : 'chat';
}

export async function dropMentions(tx: Tx, task: TaskRow, isDropped: (mention: UnreadMention) => boolean) {
  const { mentions } = task.review;
  if (mentions.some(isDropped)) await updateReview(tx, task, { mentions: mentions.filter((each) => !isDropped(each)) });
}

/** Tells the people whom a comment names. After an edit, those whom `earlierText` named have been told already. */
export async function noteMentions(
  tx: Tx,
  task: TaskRow,
  writer: Person,
  thread: { id: string; subject: ThreadSubject },
  { text, earlierText = '' }: { text: string; earlierText?: string },
) {
  const people = await listTeammates(tx.db, task.projectId);
  // A viewer cannot open the changes, and so could not read the thread.
  const cannotRead = people.filter(({ role }) => role === 'viewer' && thread.subject.kind === 'lines');
  const skipped = [writer.userId, ...mentionedIn(earlierText, people), ...cannotRead.map(({ id }) => id)];
  const named = mentionedIn(text, people).filter((id) => !skipped.includes(id));

  // Whoever writes in a thread has read it.
  const replaced = [writer.userId, ...named];
  await dropMentions(tx, task, ({ personId, threadId }) => threadId === thread.id && replaced.includes(personId));
  if (named.length === 0) return;
  const mention = {
    threadId: thread.id,
    panel: panelOf(thread.subject),
    by: writer.name,
    excerpt: firstLine(text),
    at: tx.now.toISOString(),
  };
  const added = named.map((personId) => ({ ...mention, personId }));
  await updateReview(tx, task, { mentions: [...task.review.mentions, ...added] });
  tx.raise('people_addressed', {
    projectId: task.projectId,
    taskId: task.id,
    userIds: named,
    reason: 'mention',
    detail: `${writer.name}: ${text}`,
    threadId: thread.id,
  });
}
