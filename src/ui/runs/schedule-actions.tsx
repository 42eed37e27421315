import { Ban, Pause, Play } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { UpdateScheduleInput } from '@/domain/run-input';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';

export function ScheduleActions({ id, status }: { id: string; status: 'active' | 'paused' }) {
  const t = useTranslations('schedule');
  const [isAsking, setIsAsking] = useState(false);
  async function update(action: UpdateScheduleInput['action']) {
    const updated = await api.schedules.update.mutate({ id, action });
    if (updated.status === 'completed') toast.info(t('noSlotLeft'));
    else toast.success(t(`done.${action}`));
  }
  const toggle = useAction(update);
  const cancel = useAction(() => update('cancel').then(() => setIsAsking(false)), { inline: true });
  const action = status === 'active' ? 'pause' : 'resume';
  return (
    <div className="mt-3.5 flex gap-2 *:grow">
      <Button icon={action === 'pause' ? Pause : Play} busy={toggle.busy} onClick={() => toggle.run(action)}>
        {t(`action.${action}`)}
      </Button>
      <Button icon={Ban} onClick={() => setIsAsking(true)}>
        {t('action.cancel')}
      </Button>
      {isAsking && (
        <FormDialog
          danger
          title={t('cancelTitle')}
          description={t('cancelHint')}
          submitLabel={t('action.cancel')}
          closeLabel={t('keep')}
          action={cancel}
          onSubmit={() => cancel.run()}
          onClose={() => setIsAsking(false)}
        />
      )}
    </div>
  );
}
