import { Eraser } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { WorkspaceDiskUse } from '@/domain/capacity';
import { api } from '@/store/api';
import { ConfirmButton } from '../kit/confirm-button';
import { toast } from '../kit/toast';
import { SettingsRow } from '../settings/settings-section';
import { NotedPaths } from '../workspace/workspace-notes';
import { useSize } from './use-size';

export function WorkspaceDiskRow({ workspace, onFreed }: { workspace: WorkspaceDiskUse; onFreed(): void }) {
  const t = useTranslations('disk');
  const size = useSize();
  const { taskId, title, bytes, rebuilt } = workspace;
  async function free() {
    const freed = await api.capacity.free.mutate({ taskId });
    toast.success(t('freed', { size: size(freed.bytes) }));
    onFreed();
  }
  return (
    <SettingsRow label={title} hint={t('use', { size: size(bytes), rebuilt: size(rebuilt.bytes) })}>
      {rebuilt.paths.length > 0 && (
        <ConfirmButton
          showsLabel
          icon={Eraser}
          label={t('free')}
          title={t('freeTitle', { size: size(rebuilt.bytes), title })}
          description={t('freeHint')}
          submitLabel={t('free')}
          onConfirm={free}
        >
          <NotedPaths note={{ ...rebuilt, kind: 'freed', repository: '' }} />
        </ConfirmButton>
      )}
    </SettingsRow>
  );
}
