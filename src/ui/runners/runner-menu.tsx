import { Ellipsis, Pause, Pencil, Play, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Runner } from '@/domain/runner';
import { api } from '@/store/api';
import { IconButton } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import type { FormText } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { Menu, type MenuItem } from '../kit/menu';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { RunnerFields, readRunnerFields } from './runner-fields';

export function RunnerMenu({ runner }: { runner: Runner }) {
  const t = useTranslations('runners');
  const { id, name, isDraining, workspaces } = runner;
  const [dialog, setDialog] = useState<'edit' | 'revoke' | null>(null);
  const close = () => setDialog(null);
  const setDraining = useAction((drains: boolean) => api.runners.edit.mutate({ id, isDraining: drains }));

  async function revoke() {
    await api.runners.revoke.mutate({ id });
    toast.success(t('revoke.done', { name }));
  }

  const items: MenuItem[] = [
    { label: t('menu.edit'), icon: Pencil, onSelect: () => setDialog('edit') },
    isDraining
      ? { label: t('menu.resume'), icon: Play, onSelect: () => setDraining.run(false) }
      : { label: t('menu.drain'), icon: Pause, onSelect: () => setDraining.run(true) },
    { label: t('menu.revoke'), icon: Trash2, danger: true, onSelect: () => setDialog('revoke') },
  ];
  const trigger = (
    <IconButton icon={Ellipsis} label={t('menu.open', { name })} busy={setDraining.busy} className="-my-1 -mr-2" />
  );
  return (
    <>
      <Menu trigger={trigger} groups={[{ items }]} />
      {dialog === 'edit' && <EditRunnerDialog runner={runner} onClose={close} />}
      {dialog === 'revoke' && (
        <ConfirmDialog
          title={t('revoke.title', { name })}
          description={t('revoke.hint', { workspaces })}
          submitLabel={t('revoke.submit')}
          onConfirm={revoke}
          onClose={close}
        />
      )}
    </>
  );
}

function EditRunnerDialog({ runner, onClose }: { runner: Runner; onClose(): void }) {
  const t = useTranslations();
  const save = useAction(
    async (text: FormText) => {
      await api.runners.edit.mutate({ id: runner.id, ...readRunnerFields(text) });
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={t('runners.editTitle', { name: runner.name })}
      submitLabel={t('common.save')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      <RunnerFields runner={runner} />
    </FormDialog>
  );
}
