import { Ban, Pause, Play } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { UpdateScheduleInput } from '@/domain/run-input';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { ConfirmButton } from '../kit/confirm-button';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

export function ScheduleActions({ id, status }: { id: string; status: 'active' | 'paused' }) {
  const t = useTranslations('schedule');
  async function update(action: UpdateScheduleInput['action']) {
    const updated = await api.schedules.update.mutate({ id, action });
    if (updated.status === 'completed') toast.info(t('noSlotLeft'));
    else toast.success(t(`done.${action}`));
  }
  const toggle = useAction(update);
  const action = status === 'active' ? 'pause' : 'resume';
  return (
    <div className="mt-2 flex gap-2 *:grow">
      <Button icon={action === 'pause' ? Pause : Play} busy={toggle.busy} onClick={() => toggle.run(action)}>
        {t(`action.${action}`)}
      </Button>
      <ConfirmButton
        showsLabel
        icon={Ban}
        label={t('action.cancel')}
        title={t('cancelTitle')}
        description={t('cancelHint')}
        submitLabel={t('action.cancel')}
        closeLabel={t('keep')}
        onConfirm={() => update('cancel')}
      />
    </div>
  );
}
