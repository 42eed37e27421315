import { ArrowRight, History } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Replacement } from '@/domain/history';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { ConfirmButton } from '../kit/confirm-button';
import { toast } from '../kit/toast';
import { useHasRole } from '../shell/me';

interface ReplacedBarProps {
  task: Task;
  replacement: Replacement;
  onShow(sessionId: string): void;
}

/** Above a chat that an edit replaced: the way on, and the way back to its files. */
export default function ReplacedBar({ task, replacement: { sessionId, snapshotId }, onShow }: ReplacedBarProps) {
  const t = useTranslations('replacedChat');
  const mayAct = useHasRole('member') && !task.archived;
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-2 border-b bg-canvas px-2.5 py-2 max-md:*:grow md:pl-4">
      <p className="flex-1 basis-48 text-muted max-md:hidden">{t('hint')}</p>
      {mayAct && snapshotId && (
        <ConfirmButton
          showsLabel
          icon={History}
          label={t('restore')}
          title={t('restore')}
          description={t('restoreHint')}
          submitLabel={t('restore')}
          danger={false}
          onConfirm={async () => {
            await api.workspace.rewind.mutate(keyed({ taskId: task.id, snapshotId }));
            toast.success(t('restored'));
          }}
        />
      )}
      <Button icon={ArrowRight} onClick={() => onShow(sessionId)}>
        {t('open')}
      </Button>
    </div>
  );
}
