import { useQueryClient } from '@tanstack/react-query';
import { useTranslations } from 'use-intl';
import type { Hunk } from '@/domain/diff';
import { api } from '@/store/api';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { toast } from '../kit/toast';
import { filesKey } from '../workspace/use-workspace-access';
import type { FileProps } from './changed-file';

/** The file as it was on screen when the person asked. */
export interface RevertTarget {
  version: string;
  hunk?: Hunk;
}

export function RevertDialog({
  scope: { taskId },
  repository,
  file,
  target,
  onClose,
}: FileProps & { target: RevertTarget; onClose(): void }) {
  const t = useTranslations('diff.revert');
  const queries = useQueryClient();
  const { path, previousPath, status } = file;
  const { version, hunk } = target;
  async function revert() {
    const start = hunk && { oldStart: hunk.oldStart, newStart: hunk.newStart };
    await api.changes.revert.mutate({ taskId, repositoryId: repository.id, path, previousPath, version, hunk: start });
    toast.success(t('done', { path }));
    void queries.invalidateQueries({ queryKey: filesKey(taskId) });
  }
  return (
    <ConfirmDialog
      title={hunk ? t('hunkTitle', { path, line: hunk.newStart }) : t('fileTitle', { path })}
      description={t('hint', { what: hunk ? 'hunk' : status })}
      submitLabel={t('submit')}
      onConfirm={revert}
      onClose={onClose}
    />
  );
}
