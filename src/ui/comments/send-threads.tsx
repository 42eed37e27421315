import { Send } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type CommentThread, threadsOn } from '@/domain/comment';
import { AppError } from '@/domain/error';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useTryRecordLook } from '../changes/looks';
import { Button } from '../kit/button';
import { Checkbox } from '../kit/checkbox';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { useRereadThreads } from './use-threads';

const EXCERPT_CHARACTERS = 140;

export interface OfferedThread {
  thread: CommentThread;
  place: string;
}

/** What reviewers who ask for changes to the present files have said about the whole task. */
export function useAskedChanges({ review }: Task, threads: CommentThread[]): OfferedThread[] {
  const t = useTranslations('comments');
  const standing = review.decisions.filter(({ isCurrent, decision }) => isCurrent && decision === 'changes_requested');
  return threadsOn(threads, 'review')
    .filter(({ createdAt, comments }) => standing.some(({ at }) => at === createdAt) && comments[0]?.text)
    .map((thread) => ({ thread, place: t('onTask') }));
}

interface SendThreadsProps {
  taskId: string;
  offered: OfferedThread[];
  /** For comments on a plan that waits in that chat. */
  planningSessionId?: string;
}

export function SendThreadsButton(props: SendThreadsProps) {
  const t = useTranslations('comments.send');
  const [isChoosing, setIsChoosing] = useState(false);
  const hasNews = props.offered.some(({ thread }) => thread.sentBy === null);
  return (
    <>
      {props.offered.length > 0 && (
        <Button variant={hasNews ? 'primary' : 'secondary'} icon={Send} onClick={() => setIsChoosing(true)}>
          {t('open')}
        </Button>
      )}
      {isChoosing && <SendThreadsDialog {...props} onClose={() => setIsChoosing(false)} />}
    </>
  );
}

function SendThreadsDialog({ taskId, offered, planningSessionId, onClose }: SendThreadsProps & { onClose(): void }) {
  const t = useTranslations('comments.send');
  // Each as it was when ticked. One that arrives later is unread, and one that a teammate sends meanwhile loses its tick.
  const [ticked, setTicked] = useState(offered.map(({ thread }) => thread).filter(({ sentBy }) => sentBy === null));
  const chosen = ticked.filter(({ id, sentBy }) =>
    offered.some(({ thread }) => thread.id === id && (thread.sentBy === null || thread.sentBy === sentBy)),
  );
  const threadIds = chosen.map(({ id }) => id);
  const resentIds = chosen.filter(({ sentBy }) => sentBy !== null).map(({ id }) => id);
  const sendOnce = useSendOnce(`send threads ${taskId}`);
  const reread = useRereadThreads(taskId);
  const recordLook = useTryRecordLook(taskId);
  const send = useAction(
    async () => {
      if (threadIds.length === 0) throw new AppError('validation', t('none'));
      if (offered.some(({ thread }) => thread.subject.kind === 'lines')) await recordLook();
      const planning = planningSessionId ? { sessionId: planningSessionId, planFirst: true } : {};
      await sendOnce((requestKey) =>
        api.comments.send.mutate({ taskId, threadIds, resentIds, requestKey, ...planning }),
      );
      await reread();
      toast.success(t('done'));
      onClose();
    },
    { inline: true },
  );

  function describe({ thread: { comments, sentBy }, place }: OfferedThread) {
    const replies = comments.length > 1 && t('replies', { count: comments.length - 1 });
    return [place, comments[0]?.author, replies, sentBy !== null && t('sentBefore')].filter(Boolean).join(' · ');
  }

  return (
    <FormDialog
      title={t('title')}
      description={t('hint')}
      submitLabel={t('submit', { count: threadIds.length })}
      action={send}
      onSubmit={() => send.run()}
      onClose={onClose}
    >
      <div className="wrap-anywhere flex flex-col gap-3 pointer-coarse:gap-0">
        {offered.map((each) => {
          const { id, comments } = each.thread;
          const others = ticked.filter((other) => other.id !== id);
          const [...characters] = comments[0]?.text ?? '';
          const isCut = characters.length > EXCERPT_CHARACTERS;
          return (
            <Checkbox
              key={id}
              label={characters.slice(0, EXCERPT_CHARACTERS).join('') + (isCut ? '…' : '')}
              hint={describe(each)}
              checked={threadIds.includes(id)}
              onChange={(isOn) => setTicked(isOn ? [...others, each.thread] : others)}
            />
          );
        })}
      </div>
    </FormDialog>
  );
}
