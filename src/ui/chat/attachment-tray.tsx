import { TextCursorInput, X } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { limits, megabytes } from '@/domain/limits';
import { errorOfResponse } from '@/store/api';
import { editDraft } from '@/store/drafts';
import { IconButton } from '../kit/button';
import { useAction } from '../kit/use-action';
import { composerFields, type DraftAttachment } from './composer-draft';
import { AttachmentLink, addressOf } from './message-attachments';

interface AttachmentTrayProps {
  draft: string;
  attachments: DraftAttachment[];
  onPutBack(text: string): void;
}

/** The files of a message that is being written. */
export default function AttachmentTray({ draft, attachments, onPutBack }: AttachmentTrayProps) {
  const t = useTranslations('composer');
  const remove = ({ id }: DraftAttachment) =>
    editDraft(draft, composerFields, (fields) => ({
      attachments: fields.attachments.filter((file) => file.id !== id),
    }));
  const putBack = useAction(async (paste: DraftAttachment) => {
    const response = await fetch(addressOf(paste));
    if (!response.ok) throw await errorOfResponse(response);
    onPutBack(await response.text());
    remove(paste);
  });
  return (
    <div className="px-2.5 pt-2.5 pointer-coarse:pb-1.5">
      <ul aria-label={t('attachments')} className="flex max-h-[20dvh] flex-wrap gap-1.5 overflow-y-auto">
        {attachments.map((file) => (
          <li key={file.id} className="flex min-w-0 items-center rounded-lg border pr-0.5">
            <AttachmentLink file={file} />
            {file.isPaste && (
              <IconButton
                icon={TextCursorInput}
                label={t('putBack')}
                busy={putBack.args?.[0] === file}
                onClick={() => putBack.run(file)}
              />
            )}
            <IconButton icon={X} label={t('detach', { name: file.name })} onClick={() => remove(file)} />
          </li>
        ))}
      </ul>
      <p className="mt-1 px-0.5 text-muted text-xs">
        {t('limits', {
          count: attachments.length,
          most: limits.attachmentsPerMessage,
          size: megabytes(limits.attachmentBytes),
          days: limits.unusedUploadDays,
        })}
      </p>
    </div>
  );
}
