import { Users } from 'lucide-react';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import { editDraft, readDraft } from '@/store/drafts';
import { Button } from '../kit/button';
import { smallOnDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';
import { noText, startWriting, useIsWriting } from './comment-draft';

const NoteComposer = smallOnDemand(() => withScreenMessages(import('./note-composer')));

const noteDraft = (taskId: string) => `note ${taskId}`;

export const useIsNoting = (taskId: string) => useIsWriting(noteDraft(taskId));

/** In a composer, it takes along what was typed there: people often notice late whom they are writing to. */
export function NoteButton({ taskId, composerDraft }: { taskId: string; composerDraft?: string }) {
  const t = useTranslations('composer');
  function start() {
    const text = composerDraft ? readDraft(composerDraft, noText).fields.text : '';
    startWriting(noteDraft(taskId), { text });
    if (composerDraft) editDraft(composerDraft, noText, noText);
  }
  return (
    <Button variant="ghost" icon={Users} title={t('noteHint')} onClick={start} className="px-2! font-normal text-xs">
      <span className={composerDraft && 'max-md:sr-only'}>{t('note')}</span>
    </Button>
  );
}

/** The composer for a note while one is being written. Where there is no other composer, it also has the way to it. */
export function NoteSlot({ taskId, composerDraft }: { taskId: string; composerDraft?: string }) {
  if (useIsNoting(taskId)) {
    return (
      <Suspense>
        <NoteComposer taskId={taskId} draft={noteDraft(taskId)} composerDraft={composerDraft} />
      </Suspense>
    );
  }
  return (
    !composerDraft && (
      <div className="-my-1 flex">
        <NoteButton taskId={taskId} />
      </div>
    )
  );
}
