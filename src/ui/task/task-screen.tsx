'use client';

import clsx from 'clsx';
import { SearchX } from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { useShowLinkedThread } from '../comments/use-linked-thread';
import { buttonClass } from '../kit/button';
import { EmptyState, Loading, QueryFallback } from '../kit/feedback';
import { Link } from '../kit/link';
import { onDemand } from '../kit/on-demand';
import { useIsPhone } from '../kit/use-media';
import { withReceiptMessages } from '../proof/receipt-messages';
import { withScreenMessages } from '../shell/screen-messages';
import { DesktopTask } from './desktop-task';
import { useTask } from './use-task';

const PhoneTask = onDemand(async () => ({ default: (await import('./phone-task')).PhoneTask }));
const ScheduledTask = onDemand(() => withScreenMessages(import('../runs/scheduled-task')));
const ObservedTask = onDemand(() => withScreenMessages(withReceiptMessages(import('../observed/observed-task'))));
const StrandedMessages = onDemand(() => import('../chat/stranded-messages'));

export function TaskScreen() {
  const t = useTranslations('task');
  // The page is one prerendered shell, so its params hold only a placeholder.
  const taskId = usePathname().split('/')[2] ?? '';
  const { task, fetched } = useTask(taskId);
  useShowLinkedThread(taskId);
  const WorkView = useIsPhone() ? PhoneTask : DesktopTask;
  const showsWork = useSearchParams().has('work');
  const View = task?.schedule && !showsWork ? ScheduledTask : WorkView;

  if (task) {
    return (
      <Suspense fallback={<Loading />}>
        {task.observed ? <ObservedTask key={task.id} task={task} /> : <View key={task.id} task={task} />}
      </Suspense>
    );
  }
  if (task === undefined && serverErrorIn(fetched.error)?.code !== 'not_found')
    return <QueryFallback query={fetched} />;
  return (
    <>
      <EmptyState icon={SearchX} title={t('goneTitle')} hint={t('goneHint')}>
        <Link href="/" className={clsx(buttonClass('secondary'), 'px-3')}>
          {t('back')}
        </Link>
      </EmptyState>
      <Suspense>
        <StrandedMessages taskId={taskId} />
      </Suspense>
    </>
  );
}
