import { Hand, ShieldCheck, ShieldOff, ShieldX } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { MessageOf } from '@/domain/message';
import { WaitingCard } from '../kit/waiting-card';
import { useHasRole } from '../shell/me';
import { Disclosure } from './disclosure';
import { PermissionOptions, type PermissionProps } from './permission-options';
import { OpenPlan, PlanRequestRecord } from './plan';
import { hasDetail, ToolDetailView } from './tool-call';

/** An open request. It stands at the end of the chat, whatever the agent has said since. */
export function PermissionRequest(props: PermissionProps) {
  const t = useTranslations('permission');
  const mayAnswer = useHasRole('member');
  const { text, body } = props.request;
  if (body.plan) return <OpenPlan {...props} />;
  return (
    <WaitingCard icon={Hand} title={t('title')} text={text} className="my-2">
      <ToolDetailView detail={body.detail} />
      {mayAnswer && <PermissionOptions {...props} />}
    </WaitingCard>
  );
}

/** A settled request, in its place in the transcript. */
export function PermissionRecord({ request: { text, body } }: { request: MessageOf<'permission'> }) {
  const t = useTranslations('permission');
  const { answer, detail, plan } = body;
  // The virtualiser needs every row to have a height.
  if (answer.status === 'open') return <div className="h-px" />;
  if (plan) return <PlanRequestRecord plan={plan} answer={answer} />;
  let Icon = ShieldOff;
  if (answer.status === 'answered') Icon = answer.option.kind.startsWith('allow') ? ShieldCheck : ShieldX;
  const summary = (
    <>
      <Icon />
      <span className="truncate">
        {answer.status === 'expired'
          ? t('expired', { title: text })
          : t(`answered.${answer.option.kind}`, { name: answer.by, title: text })}
      </span>
    </>
  );
  return <Disclosure summary={summary}>{hasDetail(detail) && <ToolDetailView detail={detail} />}</Disclosure>;
}
