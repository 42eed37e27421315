import { posix } from 'node:path';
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

interface WrittenComment {
  commentId: string;
  text: string;
  /** Given after an edit. Those whom it named have been told already. */
  earlierText?: string;
}

/** Makes a comment's unread mentions match its text, and tells the people whom it newly names. */
export async function noteMentions(
  tx: Tx,
  task: TaskRow,
  writer: Person,
  thread: { id: string; subject: ThreadSubject },
  { commentId, text, earlierText = '' }: WrittenComment,
) {
  const { subject } = thread;
  const people = await listTeammates(tx.db, task.projectId);
  // A viewer cannot open the changes, and so could not read a thread on lines.
  const readers = people.filter(({ role }) => role !== 'viewer' || subject.kind !== 'lines').map(({ id }) => id);
  const named = mentionedIn(text, people).filter((id) => id !== writer.userId && readers.includes(id));
  const told = mentionedIn(earlierText, people);
  const newlyNamed = named.filter((id) => !told.includes(id));

  const excerpt = firstLine(subject.kind === 'lines' ? posix.basename(subject.path) : text);
  const kept = task.review.mentions
    // Whoever writes in a thread has read it.
    .filter((mention) => mention.threadId !== thread.id || mention.personId !== writer.userId)
    .filter((mention) => mention.commentId !== commentId || named.includes(mention.personId))
    .map((mention) => (mention.commentId === commentId ? { ...mention, excerpt } : mention));
  const added = newlyNamed.map((personId) => ({
    personId,
    threadId: thread.id,
    commentId,
    panel: panelOf(subject),
    by: writer.name,
    excerpt,
    at: tx.now.toISOString(),
  }));
  await updateReview(tx, task, { mentions: [...kept, ...added] });
  if (newlyNamed.length === 0) return;
  tx.raise('people_addressed', {
    projectId: task.projectId,
    taskId: task.id,
    userIds: newlyNamed,
    reason: 'mention',
    detail: `${writer.name}: ${text}`,
    threadId: thread.id,
  });
}
