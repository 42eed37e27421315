import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Check, CheckSpec } from '@/domain/check';
import { api, keyed } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { ConfirmButton } from '../kit/confirm-button';
import { toast } from '../kit/toast';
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

export function CheckActions({ check, onSave }: { check: Check; onSave: SaveCheck }) {
  const t = useTranslations('checks');
  const { id, name } = check;
  const [isEditing, setIsEditing] = useState(false);
  async function remove() {
    await api.proof.removeCheck.mutate(keyed({ checkId: id }));
    toast.success(t('removed'));
  }
  return (
    <div className="flex shrink-0">
      <IconButton icon={Pencil} label={t('edit', { name })} onClick={() => setIsEditing(true)} />
      <ConfirmButton
        icon={Trash2}
        label={t('remove', { name })}
        title={t('removeTitle')}
        description={t('removeHint', { name })}
        submitLabel={t('removeShort')}
        onConfirm={remove}
      />
      {isEditing && (
        <CheckDialog
          check={check}
          onSave={(edited) => onSave({ check: edited, replaces: id })}
          onClose={() => setIsEditing(false)}
        />
      )}
    </div>
  );
}
