'use client';

import clsx from 'clsx';
import { SearchX } from 'lucide-react';
import { usePathname, useSearchParams } from 'next/navigation';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import type { Task } from '@/domain/task';
import { useShowLinkedThread } from '../comments/use-linked-thread';
import { buttonClass } from '../kit/button';
import { EmptyState, Loading, QueryFallback } from '../kit/feedback';
import { Link } from '../kit/link';
import { onDemand } from '../kit/on-demand';
import { useIsPhone } from '../kit/use-media';
import { withReceiptMessages } from '../proof/receipt-messages';
import { showsComparison } from '../race/links';
import { withExtraMessages } from '../shell/extra-messages';
import { withScreenMessages } from '../shell/screen-messages';
import { DesktopTask } from './desktop-task';
import { useTask } from './use-task';

const PhoneTask = onDemand(async () => ({ default: (await import('./phone-task')).PhoneTask }));
const ScheduledTask = onDemand(() => withScreenMessages(import('../runs/scheduled-task')));
const ObservedTask = onDemand(() => withScreenMessages(withReceiptMessages(import('../observed/observed-task'))));
const RaceScreen = onDemand(() => withScreenMessages(import('../race/race-screen')));
const StrandedMessages = onDemand(() => withExtraMessages(import('../chat/stranded-messages')));

export function TaskScreen() {
  const t = useTranslations('task');
  // The page is one prerendered shell, so its params hold only a placeholder.
  const taskId = usePathname().split('/')[2] ?? '';
  const { task, fetched } = useTask(taskId);
  useShowLinkedThread(taskId);
  const WorkView = useIsPhone() ? PhoneTask : DesktopTask;
  const address = useSearchParams();

  function viewOf(shown: Task) {
    if (shown.observed) return <ObservedTask key={shown.id} task={shown} />;
    if (showsComparison(shown, address)) return <RaceScreen key={shown.id} task={shown} />;
    if (shown.schedule && !address.has('work')) return <ScheduledTask key={shown.id} task={shown} />;
    // Another winner of its race brings another workspace and other chats.
    return <WorkView key={`${shown.id} ${shown.race?.winner}`} task={shown} />;
  }

  if (task) return <Suspense fallback={<Loading />}>{viewOf(task)}</Suspense>;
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
