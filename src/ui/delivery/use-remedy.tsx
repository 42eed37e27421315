import { Send } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

/** For a dialog's `remedy`: a button that hands a refusal, such as a hook's, to the agent. */
export function useRemedy(taskId: string, error: unknown, onSent: () => void) {
  const t = useTranslations();
  const refusal = serverErrorIn(error);
  const forward = useAction(async (problem: string) => {
    await api.chat.send.mutate(keyed({ taskId, text: t('deliveryDialog.toAgent', { problem }) }));
    toast.success(t('review.sent'));
    onSent();
  });
  if (refusal?.code !== 'conflict' && refusal?.code !== 'precondition') return null;
  return (
    <Button icon={Send} busy={forward.busy} onClick={() => forward.run(refusal.message)}>
      {t('deliveryDialog.sendToAgent')}
    </Button>
  );
}
