import { Users } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { CommentThread } from '@/domain/comment';
import type { Task } from '@/domain/task';
import { Badge } from '../kit/badge';
import { decisionLooks, pastDecisionLook } from '../reviews/decision-looks';
import { useHasRole } from '../shell/me';
import { CommentRow } from './comment-row';
import { QuotedPlan } from './quote';
import { SendThreadsButton, useAskedChanges } from './send-threads';
import { ThreadCard } from './thread-card';
import { useReadMention } from './use-read-mention';

interface ChatThreadsProps {
  task: Task;
  threads: CommentThread[];
}

/** What people said to each other at one point of a chat: notes, reviews, and threads on an earlier plan. */
export default function ChatThreads({ task, threads }: ChatThreadsProps) {
  const t = useTranslations('comments');
  return (
    <div className="flex flex-col gap-2 py-2">
      {threads.map((thread) =>
        thread.subject.kind === 'plan' ? (
          <ThreadCard
            key={thread.id}
            taskId={task.id}
            thread={thread}
            place={t('onPlan')}
            quote={<QuotedPlan quote={thread.subject.quote} />}
          />
        ) : (
          <Note key={thread.id} task={task} thread={thread} />
        ),
      )}
    </div>
  );
}

function Note({ task, thread }: { task: Task; thread: CommentThread }) {
  const t = useTranslations();
  const { element } = useReadMention(task.id, thread.id);
  const askedChanges = useAskedChanges(task, [thread]);
  const maySend = useHasRole('member') && !task.archived && thread.sentBy === null;
  const decision = thread.subject.kind === 'review' ? thread.subject.decision : null;
  const label = decision ? t(`reviews.decision.${decision}`) : t('comments.note.badge');
  const latest = task.review.decisions.find(({ at }) => at === thread.createdAt);
  const badge = decision ? (
    <Badge {...(latest?.isCurrent ? decisionLooks[decision] : pastDecisionLook)}>
      {latest?.isCurrent === false ? t(`reviews.earlier.${decision}`) : label}
    </Badge>
  ) : (
    <Badge icon={Users} tone="warn">
      {label}
    </Badge>
  );
  return (
    <article
      ref={element}
      aria-label={label}
      className={`flex flex-col gap-2.5 rounded-xl border px-3 py-2.5 ${decision ? 'bg-canvas' : 'border-warn/30 bg-warn-wash/40'}`}
    >
      {thread.comments.map((comment, index) => (
        <CommentRow
          key={comment.id}
          taskId={task.id}
          comment={comment}
          isForMembers={false}
          isFixed={index === 0 && decision !== null}
          badge={index === 0 && badge}
        />
      ))}
      {maySend && askedChanges.length > 0 && (
        <div className="flex justify-end">
          <SendThreadsButton taskId={task.id} offered={askedChanges} />
        </div>
      )}
    </article>
  );
}
