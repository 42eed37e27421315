import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { api, keyed } from '@/store/api';
import { Choice, Choices } from '../kit/choice';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import type { ActionDialogProps } from './action-dialog';

const sides = ['theirs', 'ours'] as const;

/** Asks what to do about a remote branch that is gone, or whose commits and the task's have parted. */
export default function SettleRemoteDialog({ task, delivery, onClose }: ActionDialogProps) {
  const t = useTranslations('settleRemote');
  // The choice is about the commit that the person saw. If the branch moves meanwhile, the server refuses it.
  const [change] = useState(delivery.remoteChange);
  const isDeleted = change?.kind === 'deleted';
  const [keep, setKeep] = useState<(typeof sides)[number]>(change?.kind === 'rewritten' ? 'theirs' : 'ours');
  const situation = change?.kind === 'deleted' || change?.kind === 'diverged' ? change.kind : 'rewritten';
  const outcome = isDeleted ? 'again' : keep;
  const settle = useAction(
    async () => {
      const choice = { repositoryId: delivery.repositoryId, keep, commit: change?.commit ?? null };
      await api.branches.settleRemote.mutate(keyed({ taskId: task.id, ...choice }));
      toast.success(t(`${outcome}.done`));
      onClose();
    },
    { inline: true },
  );
  const title = t(`${situation}.title`);
  return (
    <FormDialog
      title={title}
      description={t(`${situation}.hint`, { branch: change?.branch ?? '' })}
      submitLabel={t(`${outcome}.submit`)}
      danger={outcome === 'ours'}
      action={settle}
      onSubmit={() => settle.run()}
      onClose={onClose}
    >
      {!isDeleted && (
        <Choices label={title}>
          {sides.map((side) => (
            <Choice
              key={side}
              name="keep"
              label={t(`${side}.name`)}
              hint={t(`${side}.hint`)}
              checked={side === keep}
              onChange={() => setKeep(side)}
            />
          ))}
        </Choices>
      )}
    </FormDialog>
  );
}
