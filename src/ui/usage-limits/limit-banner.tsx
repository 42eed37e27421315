import { useTranslations } from 'use-intl';
import { Banner } from '../kit/banner';
import { useHasRole } from '../shell/me';
import { LimitActions, type WaitingChat } from './limit-actions';
import { limitLook } from './limit-look';
import { useLimitTime } from './use-limit-time';
import { useLimitTitle } from './use-limit-title';

export default function LimitBanner(chat: WaitingChat) {
  const t = useTranslations('usageLimit');
  const timeOf = useLimitTime();
  const { session, wait } = chat;
  const mayAct = useHasRole('member');
  const state = wait.status === 'held' && !wait.resetsAt ? 'heldUntilRetry' : wait.status;
  const when = wait.continuesAt ? timeOf(wait.continuesAt).when : '';
  const hint = [t(state, { agent: session.agentName, when }), wait.fallback && t('fallback', wait.fallback)];
  return (
    <Banner look={limitLook(wait)} title={useLimitTitle(wait)} hint={hint.filter(Boolean).join(' ')}>
      {mayAct && <LimitActions {...chat} />}
    </Banner>
  );
}
