import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'use-intl';
import type { Repository } from '@/domain/repository';
import { isInUse, type RepositoryRemoval } from '@/domain/repository-remote';
import { api, keyed } from '@/store/api';
import { Loading } from '../kit/feedback';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

export function RemoveRepositoryDialog({ repository, onClose }: { repository: Repository; onClose(): void }) {
  const t = useTranslations('removeRepository');
  const { id: repositoryId, name, path } = repository;
  const preview = useQuery({
    queryKey: ['repository-removal', repositoryId],
    queryFn: () => api.repositories.previewRemoval.query({ repositoryId }),
    gcTime: 0,
  });
  const remove = useAction(
    async () => {
      const { folder } = await api.repositories.remove.mutate(keyed({ repositoryId }));
      toast.success(t('removed', { name }), { description: folder === 'unpushed' ? t('kept', { path }) : undefined });
      onClose();
    },
    { inline: true },
  );
  const removal = preview.data;
  const isBlocked = removal ? isInUse(removal) : preview.isError;
  return (
    <FormDialog
      danger={removal && !isBlocked}
      title={t(removal && isBlocked ? 'inUseTitle' : 'title', { name })}
      submitLabel={t(isBlocked ? 'checkAgain' : 'submit')}
      action={{ busy: remove.busy || preview.isFetching, error: remove.error ?? preview.error }}
      onSubmit={() => (isBlocked ? preview.refetch() : remove.run())}
      onClose={onClose}
    >
      {preview.isPending && <Loading />}
      {removal && (isBlocked ? <Users {...removal.users} /> : <Consequences removal={removal} path={path} />)}
    </FormDialog>
  );
}

function Users({ tasks, archivedTasks, schedules, syncsWorkflows }: RepositoryRemoval['users']) {
  const t = useTranslations('removeRepository');
  return (
    <div>
      <p className="text-muted">{t('inUse')}</p>
      <ul className="mt-1.5 list-disc pl-5">
        {tasks > 0 && (
          <li>
            {t('tasks', { count: tasks })} {archivedTasks > 0 && t('archived', { count: archivedTasks })}
          </li>
        )}
        {schedules > 0 && <li>{t('schedules', { count: schedules })}</li>}
        {syncsWorkflows && <li>{t('syncsWorkflows')}</li>}
      </ul>
    </div>
  );
}

function Consequences({ removal: { folder, unpushed }, path }: { removal: RepositoryRemoval; path: string }) {
  const t = useTranslations('removeRepository');
  return (
    <div className="wrap-anywhere">
      <p className="text-muted">
        {t('goes')} {t(`folder.${folder}`, { path })}
      </p>
      <ul className="mt-1.5 text-xs empty:hidden">
        {unpushed.map((work) => (
          <li key={work}>
            <code>{work}</code>
          </li>
        ))}
      </ul>
    </div>
  );
}
