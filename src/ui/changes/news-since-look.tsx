import { History } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { LOOSE_FILES } from '@/domain/diff';
import type { DiffScope } from './changed-file';
import { useSeen } from './looks';
import { useFirstChanges } from './use-changes';

/** Tells someone who has been through the whole change that there is more. */
export function NewsSinceLook({ scope: { taskId, isReady }, onShow }: { scope: DiffScope; onShow(): void }) {
  const t = useTranslations('diff');
  const hasSeenAll = Boolean(useSeen(taskId, isReady).data?.wholeLookAt);
  const groups = useFirstChanges({ taskId, isReady: isReady && hasSeenAll, sinceLook: true }).data ?? [];
  const count = groups.reduce((sum, { repositoryId, total }) => sum + (repositoryId === LOOSE_FILES ? 0 : total), 0);
  if (!hasSeenAll || count === 0) return null;
  return (
    <button
      type="button"
      onClick={onShow}
      className="target flex min-h-8 w-full items-center gap-2 border-b bg-accent-wash px-4 text-left text-accent text-xs -outline-offset-2 hover:underline"
    >
      <History /> {t('showNews', { count })}
    </button>
  );
}
