import { ClipboardList } from 'lucide-react';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import type { MessageOf } from '@/domain/message';
import { onDemand } from '../kit/on-demand';
import { Disclosure } from './disclosure';
import type { PlanApprovalProps } from './plan-approval';
import { PlanText } from './plan-text';

const PlanApproval = onDemand(() => import('./plan-approval'));

export function OpenPlan(props: PlanApprovalProps) {
  return (
    <Suspense>
      <PlanApproval {...props} />
    </Suspense>
  );
}

/** A plan that no longer waits, in its place in the transcript. The message after it says what was decided. */
export function PlanRecord({ question: { text, body } }: { question: MessageOf<'question'> }) {
  const t = useTranslations('plan');
  const summary = (
    <>
      <ClipboardList />
      {body.answer.status === 'answered' ? t('answered', { name: body.answer.by }) : t('closed')}
    </>
  );
  return (
    <Disclosure summary={summary}>
      <PlanText plan={text} />
    </Disclosure>
  );
}
