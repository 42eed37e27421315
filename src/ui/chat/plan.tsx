import { ClipboardList } from 'lucide-react';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import type { MessageOf, PermissionAnswer } from '@/domain/message';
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

function PlanDisclosure({ outcome, plan }: { outcome: string; plan: string }) {
  const summary = (
    <>
      <ClipboardList />
      <span className="truncate">{outcome}</span>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <PlanText plan={plan} />
    </Disclosure>
  );
}

/** A plan that came as a reply, and no longer waits. The message after it says what was decided. */
export function PlanRecord({ question: { text, body } }: { question: MessageOf<'question'> }) {
  const t = useTranslations('plan');
  const outcome = body.answer.status === 'answered' ? t('answered', { name: body.answer.by }) : t('closed');
  return <PlanDisclosure outcome={outcome} plan={text} />;
}

/** A plan that came in the agent's own request, and no longer waits. */
export function PlanRequestRecord({ plan, answer }: { plan: string; answer: PermissionAnswer }) {
  const t = useTranslations('plan');
  if (answer.status !== 'answered') return <PlanDisclosure outcome={t('closed')} plan={plan} />;
  const decision = answer.option.kind.startsWith('allow') ? 'approved' : 'declined';
  return <PlanDisclosure outcome={t(decision, { name: answer.by })} plan={plan} />;
}
