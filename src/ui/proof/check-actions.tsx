import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Check, CheckSpec } from '@/domain/check';
import { api, keyed } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { CheckDialog } from './check-dialog';

export type SaveCheck = (input: { check: CheckSpec; replaces?: string }) => Promise<unknown>;

export function AddCheck({ onSave }: { onSave: SaveCheck }) {
  const t = useTranslations('checks');
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <Button icon={Plus} onClick={() => setIsOpen(true)}>
        {t('add')}
      </Button>
      {isOpen && <CheckDialog onSave={(check) => onSave({ check })} onClose={() => setIsOpen(false)} />}
    </>
  );
}

export function CheckActions({
  check,
  onSave,
  onRemoved,
}: {
  check: Check;
  onSave: SaveCheck;
  onRemoved?(): Promise<unknown>;
}) {
  const t = useTranslations('checks');
  const { id, name } = check;
  const [dialog, setDialog] = useState<'edit' | 'remove' | null>(null);
  const close = () => setDialog(null);
  const remove = useAction(
    async () => {
      await api.proof.removeCheck.mutate(keyed({ checkId: id }));
      await onRemoved?.();
      toast.success(t('removed'));
      close();
    },
    { inline: true },
  );
  return (
    <div className="flex shrink-0">
      <IconButton icon={Pencil} label={t('edit', { name })} onClick={() => setDialog('edit')} />
      <IconButton icon={Trash2} label={t('remove', { name })} onClick={() => setDialog('remove')} />
      {dialog === 'edit' && (
        <CheckDialog check={check} onSave={(edited) => onSave({ check: edited, replaces: id })} onClose={close} />
      )}
      {dialog === 'remove' && (
        <FormDialog
          danger
          title={t('removeTitle')}
          description={t('removeHint', { name })}
          submitLabel={t('removeShort')}
          action={remove}
          onSubmit={() => remove.run()}
          onClose={close}
        />
      )}
    </div>
  );
}
