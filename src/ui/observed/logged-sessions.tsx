import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Unlink } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { clientNames } from '@/domain/observed';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { Section } from '../kit/section';
import { TimeAgo } from '../kit/time-ago';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { useUsageVersion } from '../usage/use-usage';

export default function LoggedSessions({ task: { id: taskId, archived } }: { task: Task }) {
  const t = useTranslations('observed');
  const mayAct = useHasRole('member') && !archived;
  const { data: sessions = [], error } = useQuery({
    queryKey: ['logged sessions', taskId, archived, useUsageVersion()],
    queryFn: () => api.observed.list.query({ taskId }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const unlink = useAction(async (observedId: string) => {
    await api.observed.unlink.mutate(keyed({ taskId, observedId }));
    toast.success(t('unlinked'));
  });
  if (sessions.length === 0 && !error) return null;
  return (
    <Section title={t('sessions')}>
      <ErrorNote error={error} />
      <ul className="flex flex-col gap-3">
        {sessions.map(({ id, title, client, directory, subagents, tie, lastActiveAt }) => (
          <li key={id} className="flex items-center justify-between gap-3">
            <div className="wrap-anywhere">
              {title}
              <p className="text-muted text-xs">
                {[
                  clientNames[client],
                  directory,
                  subagents > 0 && t('subagents', { count: subagents }),
                  tie === 'linked' && t('linked'),
                ]
                  .filter(Boolean)
                  .join(' · ')}
                {' · '}
                <TimeAgo at={lastActiveAt} />
              </p>
            </div>
            {tie === 'linked' && mayAct && (
              <Button icon={Unlink} busy={unlink.args?.[0] === id} onClick={() => unlink.run(id)}>
                {t('unlink')}
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
