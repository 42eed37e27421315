import { Lock, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Repository } from '@/domain/repository';
import type { ShownVariable } from '@/domain/repository-variables';
import { api } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { Checkbox } from '../kit/checkbox';
import { ConfirmButton } from '../kit/confirm-button';
import { Field, type FormText, Input, Textarea } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';
import { useHasRole } from '../shell/me';

const NEW_VARIABLE: ShownVariable = { name: '', value: '', isSecret: false };

export function RepositoryVariables({ repository }: { repository: Repository }) {
  const { path, variables } = repository;
  const t = useTranslations('variables');
  const isOwner = useHasRole('owner');
  const [edited, setEdited] = useState<ShownVariable | null>(null);
  if (variables.length === 0 && !isOwner) return null;
  return (
    <section aria-label={t('of', { name: repository.name })} className="flex flex-col gap-2.5">
      {variables.length > 0 && (
        <ul className="divide-y rounded-lg border">
          {variables.map((variable) => (
            <VariableRow key={variable.name} path={path} variable={variable} onEdit={() => setEdited(variable)} />
          ))}
        </ul>
      )}
      {isOwner && (
        <Button icon={Plus} onClick={() => setEdited(NEW_VARIABLE)} className="self-start">
          {t('add')}
        </Button>
      )}
      {edited && <VariableDialog path={path} variable={edited} onClose={() => setEdited(null)} />}
    </section>
  );
}

function VariableRow({ path, variable, onEdit }: { path: string; variable: ShownVariable; onEdit(): void }) {
  const t = useTranslations('variables');
  const { name, value, isSecret } = variable;
  return (
    <li className="flex min-h-10 items-center gap-2 py-1 pr-1 pl-3">
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 text-xs">
        <code className="wrap-anywhere">{name}</code>
        {isSecret ? (
          <span className="flex items-center gap-1 text-muted">
            <Lock aria-hidden className="size-3" />
            {t('secret')}
          </span>
        ) : (
          <code className="truncate text-muted">{value}</code>
        )}
      </div>
      {useHasRole('owner') && (
        <div className="flex shrink-0">
          <IconButton icon={Pencil} label={t('edit', { name })} onClick={onEdit} />
          <ConfirmButton
            icon={Trash2}
            label={t('remove', { name })}
            title={t('remove', { name })}
            description={t('removeHint')}
            submitLabel={t('removeShort')}
            onConfirm={() => api.project.saveRepository.mutate({ path, unsetVariables: [name] })}
          />
        </div>
      )}
    </li>
  );
}

function VariableDialog({ path, variable, onClose }: { path: string; variable: ShownVariable; onClose(): void }) {
  const t = useTranslations();
  const [isSecret, setIsSecret] = useState(variable.isSecret);
  const save = useAction(
    async (text: FormText) => {
      await api.project.saveRepository.mutate({
        path,
        // A new name replaces the old one.
        unsetVariables: variable.name ? [variable.name] : [],
        setVariables: [{ name: text('name').trim(), value: text('value'), isSecret }],
      });
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title={variable.name ? t('variables.edit', { name: variable.name }) : t('variables.add')}
      description={t('variables.hint')}
      submitLabel={t('common.save')}
      action={save}
      onSubmit={save.run}
      onClose={onClose}
    >
      <Field label={t('variables.name')}>
        <Input name="name" required defaultValue={variable.name} {...verbatim} />
      </Field>
      <Field label={t('variables.value')} hint={variable.isSecret && t('variables.newValue')}>
        <Textarea
          name="value"
          rows={2}
          required={variable.isSecret}
          defaultValue={variable.value ?? ''}
          {...verbatim}
        />
      </Field>
      <Checkbox
        label={t('variables.secret')}
        hint={t('variables.secretHint')}
        checked={isSecret}
        onChange={setIsSecret}
      />
    </FormDialog>
  );
}
