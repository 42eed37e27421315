import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { FormDialog } from '../kit/form-dialog';

interface EarlyCompletionDialogProps {
  tasks: Task[];
  onConfirm(): void;
  onClose(): void;
}

export default function EarlyCompletionDialog({ tasks, onConfirm, onClose }: EarlyCompletionDialogProps) {
  const t = useTranslations('earlyCompletion');
  return (
    <FormDialog
      title={t('title')}
      description={t('hint')}
      submitLabel={t('confirm')}
      action={{ busy: false, error: null }}
      onSubmit={onConfirm}
      onClose={onClose}
    >
      <ul className="wrap-anywhere flex flex-col gap-2">
        {tasks.map(({ id, title, awaitsDependencies, subtasks }) => (
          <li key={id}>
            <p className="font-medium">{title}</p>
            {awaitsDependencies && <p className="text-muted">{t('waits')}</p>}
            {subtasks.open > 0 && <p className="text-muted">{t('openSubtasks', { count: subtasks.open })}</p>}
          </li>
        ))}
      </ul>
    </FormDialog>
  );
}
