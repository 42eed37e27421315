import { CircleAlert, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Repository } from '@/domain/repository';
import { api } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { TimeAgo } from '../kit/time-ago';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { AddRepositoryDialog } from '../settings/add-repository-dialog';
import { useHasRole } from '../shell/me';

/** Its remote, and when that was last fetched. */
export function RemoteLine({ repository: { remoteUrl, isClone, lastFetch } }: { repository: Repository }) {
  const t = useTranslations();
  if (!remoteUrl) return t('repositoryRemote.noRemote');
  const at = lastFetch?.succeededAt;
  return (
    <>
      {isClone ? t('addRepository.cloneOf', { url: remoteUrl }) : remoteUrl}
      {' · '}
      <span className="whitespace-nowrap">
        {at
          ? t.rich('repositoryRemote.fetched', { time: () => <TimeAgo at={at} /> })
          : t('repositoryRemote.neverFetched')}
      </span>
    </>
  );
}

export function FetchButton({ repository: { id, name } }: { repository: Repository }) {
  const t = useTranslations('repositoryRemote');
  const fetchNow = useAction(async () => {
    const { lastFetch } = await api.repositories.fetch.mutate({ repositoryId: id });
    if (lastFetch?.problem) toast.error(t('failed'), { description: t(`problem.${lastFetch.problem.cause}`) });
    else toast.success(t('fetchedNow', { name }));
  });
  return (
    <IconButton icon={RefreshCw} label={t('fetch', { name })} busy={fetchNow.busy} onClick={() => fetchNow.run()} />
  );
}

export function FetchProblem({ repository: { isClone, remoteUrl, lastFetch } }: { repository: Repository }) {
  const t = useTranslations('repositoryRemote');
  const isOwner = useHasRole('owner');
  const [isCloning, setIsCloning] = useState(false);
  const problem = lastFetch?.problem;
  return (
    <>
      {problem && (
        <section aria-label={t('failed')} className="flex gap-2.5 rounded-lg bg-warn-wash p-3">
          <CircleAlert className="mt-0.5 text-warn" />
          <div className="wrap-anywhere flex min-w-0 flex-1 flex-col items-start gap-1">
            <p className="font-medium">
              {t('failed')} <TimeAgo at={lastFetch.triedAt} className="font-normal text-muted text-xs" />
            </p>
            <p className="text-xs">
              {t(`problem.${problem.cause}`)} {problem.cause === 'sign_in' && t('waits')}
            </p>
            {problem.detail && (
              <details className="text-xs">
                <summary className="target cursor-pointer content-center text-muted">{t('gitSaid')}</summary>
                <code className="mt-1 block whitespace-pre-wrap">{problem.detail}</code>
              </details>
            )}
            {problem.cause === 'folder_missing' && isClone && isOwner && (
              <Button onClick={() => setIsCloning(true)}>{t('cloneAgain')}</Button>
            )}
          </div>
        </section>
      )}
      {isCloning && <AddRepositoryDialog source={remoteUrl ?? ''} onClose={() => setIsCloning(false)} />}
    </>
  );
}
