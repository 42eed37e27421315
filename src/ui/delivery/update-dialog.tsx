import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { UpdateMethod } from '@/domain/branch-standing';
import { api, keyed } from '@/store/api';
import { Choice, Choices } from '../kit/choice';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { filesKey } from '../workspace/use-workspace-access';
import type { ActionDialogProps } from './action-dialog';

const methods: UpdateMethod[] = ['merge', 'rebase'];
const toastKinds = { up_to_date: 'info', merged: 'success', rebased: 'success', conflicts: 'warning' } as const;

export default function UpdateDialog({ task, delivery, onClose }: ActionDialogProps) {
  const t = useTranslations('updateDialog');
  const queries = useQueryClient();
  const [how, setHow] = useState<UpdateMethod>('merge');
  // As it was when the dialog opened: the update itself changes the stage.
  const [isUnfinished] = useState(delivery.update?.stage === 'resolving');
  const update = useAction(
    async () => {
      const { results } = await api.branches.update.mutate(keyed({ taskId: task.id, how }));
      for (const { repository, outcome, base, notes } of results) {
        const kind = notes.length > 0 ? 'warning' : toastKinds[outcome];
        toast[kind](t(`outcome.${outcome}`, { repository, base }), { description: notes.join(' ') || undefined });
      }
      // The base can move without touching a watched file.
      void queries.invalidateQueries({ queryKey: filesKey(task.id) });
      onClose();
    },
    { inline: true },
  );
  const base = task.delivery.length === 1 ? delivery.base : null;
  return (
    <FormDialog
      title={base ? t('title', { base }) : t('titleForAll')}
      description={t(isUnfinished ? 'unfinishedHint' : 'hint')}
      submitLabel={t('submit')}
      action={update}
      onSubmit={() => update.run()}
      onClose={onClose}
    >
      {!isUnfinished && (
        <Choices label={t('how')}>
          {methods.map((name) => (
            <Choice
              key={name}
              name="how"
              label={t(`${name}.name`)}
              hint={t(`${name}.hint`)}
              checked={name === how}
              onChange={() => setHow(name)}
            />
          ))}
        </Choices>
      )}
    </FormDialog>
  );
}
