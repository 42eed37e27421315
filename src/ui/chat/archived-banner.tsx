import { Archive, ArchiveRestore } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { useTaskCommand } from '../task/task-menu';

export function ArchivedBanner({ task }: { task: Task }) {
  const t = useTranslations();
  const command = useTaskCommand(task.id);
  return (
    <Banner
      look={{ icon: Archive, tone: 'neutral' }}
      title={t('closedChat.archived.title')}
      hint={t('closedChat.archived.hint')}
    >
      <Button icon={ArchiveRestore} busy={command.busy} onClick={() => command.run('unarchive')}>
        {t('task.command.unarchive')}
      </Button>
    </Banner>
  );
}
