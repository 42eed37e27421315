import { Archive, FolderOpen, Lock } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { useWorkspaceOf } from '@/store/runtime-store';
import { EmptyState } from '../kit/feedback';

/** Why a panel has no files to show. */
export function NoFiles({
  task,
  because,
}: {
  task: Task;
  because: 'archived' | 'no_repository' | 'unmade' | 'viewer';
}) {
  const t = useTranslations('closedWorkspace');
  const { status, keptBecause } = useWorkspaceOf(task);
  switch (because) {
    case 'archived':
      return <EmptyState icon={Archive} title={t('archivedTitle')} hint={[t('archivedHint'), keptBecause].join(' ')} />;
    case 'no_repository':
      return <EmptyState icon={FolderOpen} title={t('noRepositoryTitle')} hint={t('noRepositoryHint')} />;
    case 'unmade':
      return (
        <EmptyState
          icon={FolderOpen}
          title={t('noneTitle')}
          hint={t(task.provesPull ? 'notCheckedOutHint' : 'noneHint')}
        />
      );
    case 'viewer':
      return <EmptyState icon={Lock} title={t('viewerTitle')} hint={t('viewerHint', { status })} />;
  }
}
