'use client';

import clsx from 'clsx';
import { CheckCheck } from 'lucide-react';
import Link from 'next/link';
import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import OpenApprovals from '../control/open-approvals';
import { buttonClass } from '../kit/button';
import { EmptyState, QueryFallback } from '../kit/feedback';
import { ScreenHeader } from '../kit/screen-header';
import { useWaitingRuns, WaitingRuns } from '../runs/waiting-runs';
import { AskedHosts } from '../sandbox/asked-hosts';
import { AttentionQueue } from './attention-queue';
import { OpenRequests, useOpenRequests } from './open-requests';
import { countAskedHosts } from './use-waiting-count';

export function NeedsYouScreen() {
  const t = useTranslations('needsYou');
  const requests = useOpenRequests();
  const runs = useWaitingRuns();
  const queued = useRuntime(({ project }) => project.attention.total);
  const approvals = useRuntime(({ project }) => project.openApprovals);
  const hosts = useRuntime(({ project }) => countAskedHosts(project));
  const isEmpty = requests.data?.length === 0 && runs.data?.length === 0 && queued + approvals + hosts === 0;
  return (
    <>
      <ScreenHeader title={t('title')} />
      {(!requests.data || !runs.data) && <QueryFallback query={requests.data ? runs : requests} />}
      {isEmpty && (
        <EmptyState icon={CheckCheck} title={t('emptyTitle')} hint={t('emptyHint')}>
          <Link href="/" prefetch={false} className={clsx(buttonClass('secondary'), 'px-3')}>
            {t('toBoard')}
          </Link>
        </EmptyState>
      )}
      {requests.data && runs.data && !isEmpty && (
        <div className="flex-1 overflow-y-auto">
          <div className="mx-auto flex max-w-3xl flex-col gap-7 p-4 md:p-8">
            <AskedHosts />
            <WaitingRuns runs={runs.data} />
            <OpenRequests requests={requests.data} onAnswered={requests.refetch} />
            <OpenApprovals />
            {queued > 0 && <AttentionQueue />}
          </div>
        </div>
      )}
    </>
  );
}
