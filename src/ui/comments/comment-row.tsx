import { Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Comment } from '@/domain/comment';
import { api, keyed } from '@/store/api';
import { IconButton } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { Menu } from '../kit/menu';
import { TimeAgo } from '../kit/time-ago';
import { useHasRole, useMe } from '../shell/me';
import { Avatar } from '../team/avatar';
import { startWriting, useIsWriting } from './comment-draft';
import { CommentForm } from './comment-form';
import { CommentText } from './comment-text';
import { useRereadThreads } from './use-threads';

interface CommentRowProps {
  taskId: string;
  comment: Comment;
  isForMembers: boolean;
  /** It is a review's, and so evidence. */
  isFixed?: boolean;
  badge?: ReactNode;
}

export function CommentRow({ taskId, comment, isForMembers, isFixed = false, badge }: CommentRowProps) {
  const t = useTranslations('comments');
  const { id: commentId, authorId, author, text, createdAt, isEdited } = comment;
  const isMine = useMe().data?.id === authorId;
  const mayChange = useHasRole('member') && isMine && !isFixed;
  const draft = `edit ${commentId}`;
  const isEditing = useIsWriting(draft);
  const [isDeleting, setIsDeleting] = useState(false);
  const reread = useRereadThreads(taskId);
  const items = [
    { label: t('edit'), icon: Pencil, onSelect: () => startWriting(draft, { text }) },
    { label: t('delete'), icon: Trash2, danger: true, onSelect: () => setIsDeleting(true) },
  ];
  return (
    <div className="flex flex-col gap-1">
      <div className="flex min-h-6 items-center gap-2 text-muted text-xs">
        <Avatar person={{ id: authorId, name: author }} />
        <span className="min-w-0 flex-1">
          <span className="wrap-anywhere font-medium text-ink">{author}</span> · <TimeAgo at={createdAt} />
          {isEdited && ` · ${t('edited')}`}
        </span>
        {badge}
        {mayChange && (
          <Menu
            trigger={<IconButton icon={Ellipsis} label={t('actions')} className="-my-2.5 -mr-1.5" />}
            groups={[{ items }]}
          />
        )}
      </div>
      {isEditing ? (
        <CommentForm
          taskId={taskId}
          draft={draft}
          label={t('edit')}
          submitLabel={t('save')}
          isForMembers={isForMembers}
          onSubmit={(edited, requestKey) => api.comments.edit.mutate({ taskId, commentId, text: edited, requestKey })}
        />
      ) : (
        text !== '' && (
          <div className="pl-7">
            <CommentText text={text} />
          </div>
        )
      )}
      {isDeleting && (
        <ConfirmDialog
          title={t('deleteTitle')}
          description={t('deleteHint')}
          submitLabel={t('delete')}
          onConfirm={() => api.comments.remove.mutate(keyed({ taskId, commentId })).then(reread)}
          onClose={() => setIsDeleting(false)}
        />
      )}
    </div>
  );
}
