import { MessageSquare, Send, X } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { DiffRow } from '@/domain/diff';
import { type LineComment, reviewMessage } from '@/domain/review';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { Button, IconButton } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { Textarea } from '../kit/field';
import { reveal } from '../kit/reveal';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { rowKey } from './diff-view';

const noComments = { comments: [] as LineComment[] };

const useReview = (taskId: string) => useDraft(`review ${taskId}`, noComments);

/** The props that make one file's diff take comments. */
export function useLineComments(taskId: string, repository: string, path: string) {
  const t = useTranslations('review');
  const { fields, edit } = useReview(taskId);
  const [writing, setWriting] = useState<{ row: DiffRow; text: string } | null>(null);
  const own = fields.comments.filter((comment) => comment.repository === repository && comment.path === path);

  function add(comment: { row: DiffRow; text: string }) {
    edit(({ comments }) => ({ comments: [...comments, { repository, path, ...comment }] }));
    setWriting(null);
  }

  function remove(comment: LineComment) {
    edit({ comments: fields.comments.filter((other) => other !== comment) });
    const putBack = () => edit(({ comments }) => ({ comments: [...comments, comment] }));
    toast.info(t('removed'), { action: { label: t('undo'), onClick: putBack } });
  }

  function beneath(rows: DiffRow[]) {
    const isHere = ({ row }: { row: DiffRow }) => rows.some((shown) => rowKey(shown) === rowKey(row));
    const comments = own.filter(isHere);
    const editor = writing && isHere(writing) ? writing : null;
    if (comments.length === 0 && !editor) return null;
    return (
      <div className="flex flex-col gap-2 border-y bg-canvas p-2 text-[13px]">
        {comments.map((comment) => (
          <div key={comment.text} className="flex items-center gap-2 pl-1">
            <MessageSquare className="text-accent" />
            <p className="wrap-anywhere flex-1 whitespace-pre-wrap">{comment.text}</p>
            <IconButton icon={X} label={t('remove')} onClick={() => remove(comment)} />
          </div>
        ))}
        {editor && (
          <>
            <Textarea
              autoFocus
              aria-label={t('add')}
              value={editor.text}
              onChange={(event) => setWriting({ ...editor, text: event.target.value })}
            />
            <div ref={reveal} className="flex scroll-mb-2 justify-end gap-2">
              <Button onClick={() => setWriting(null)}>{t('discard')}</Button>
              <Button variant="primary" disabled={!editor.text.trim()} onClick={() => add(editor)}>
                {t('add')}
              </Button>
            </div>
          </>
        )}
      </div>
    );
  }

  return { beneath, onPick: (row: DiffRow) => setWriting({ row, text: writing?.text ?? '' }) };
}

/** Sends every comment on the task's changes as one message. */
export function ReviewBar({ task }: { task: Task }) {
  const t = useTranslations('review');
  const { fields, clear, requestKey } = useReview(task.id);
  const [isDiscarding, setIsDiscarding] = useState(false);
  const sendOnce = useSendOnce(`review ${task.id}`);
  const send = useAction(async () => {
    const text = reviewMessage(fields.comments, task.repositories.length > 1);
    await sendOnce((key) => api.chat.send.mutate({ taskId: task.id, text, requestKey: key }));
    clear(requestKey);
    toast.success(t('sent'));
  });
  if (fields.comments.length === 0) return null;
  return (
    <div className="flex shrink-0 items-center justify-end gap-2 border-t p-2 pl-4">
      <span className="flex-1 truncate text-muted text-xs max-md:hidden">{t('pending')}</span>
      <Button variant="ghost" onClick={() => setIsDiscarding(true)}>
        {t('discard')}
      </Button>
      <Button variant="primary" icon={Send} busy={send.busy} onClick={() => send.run()}>
        {t('send', { count: fields.comments.length })}
      </Button>
      {isDiscarding && (
        <ConfirmDialog
          title={t('discardTitle', { count: fields.comments.length })}
          description={t('discardHint')}
          submitLabel={t('discard')}
          onConfirm={async () => clear(requestKey)}
          onClose={() => setIsDiscarding(false)}
        />
      )}
    </div>
  );
}
