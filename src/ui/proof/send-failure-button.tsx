import { Undo2 } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isAgentBusy } from '@/domain/session';
import { isActive, type Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

/** A completed task still has to get its open pull request through CI. */
export const takesFixes = ({ state, delivery }: Task) =>
  isActive(state) || (state === 'completed' && delivery.some((each) => each.state === 'open'));

/**
 * Sends the agent every open finding, with its output. Disabled while the agent works: it may be fixing them already.
 */
export function SendFailureButton({ task: { id: taskId, sessions } }: { task: Task }) {
  const t = useTranslations('gate');
  const send = useAction(async () => {
    await api.proof.sendFailure.mutate(keyed({ taskId }));
    toast.success(t('sent'));
  });
  if (sessions.length === 0) return null;
  const agentWorks = sessions.some(({ state }) => isAgentBusy(state));
  return (
    <Button variant="primary" icon={Undo2} busy={send.busy} disabled={agentWorks} onClick={() => send.run()}>
      {t('send')}
    </Button>
  );
}
