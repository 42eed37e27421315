import { Plus, X } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { IconButton } from '../kit/button';
import { Field, Input } from '../kit/field';
import { FormButton } from '../kit/form-button';
import { ONLY_FIELD } from '../kit/form-problems';
import { useAction } from '../kit/use-action';
import { verbatim } from '../kit/verbatim';
import { SettingsSection } from '../settings/settings-section';
import { useHasRole } from '../shell/me';

interface EntryListProps {
  kind: 'hosts' | 'mounts';
  entries: string[];
  placeholder: string;
  onAdd(entry: string): Promise<unknown>;
  onRemove(entry: string): Promise<unknown>;
}

/** The allowed hosts, or the mounts. An owner adds and removes them. */
export function EntryList({ kind, entries, placeholder, onAdd, onRemove }: EntryListProps) {
  const t = useTranslations(`sandbox.${kind}`);
  const isOwner = useHasRole('owner');
  const add = isOwner && (
    <FormButton icon={Plus} label={t('add')} submitLabel={t('submit')} onSubmit={(text) => onAdd(text('entry'))}>
      <Field path={ONLY_FIELD} label={t('field')} hint={t('fieldHint')}>
        <Input {...verbatim} name="entry" required placeholder={placeholder} />
      </Field>
    </FormButton>
  );
  return (
    <SettingsSection title={t('title')} hint={t('hint')} action={add}>
      {entries.length === 0 && <li className="px-4 py-3 text-muted">{t('empty')}</li>}
      {entries.map((entry) => (
        <li key={entry} className="flex min-h-11 items-center gap-2 py-1 pr-2 pl-4">
          <code className="wrap-anywhere min-w-0 flex-1 py-1.5 text-[0.92em]">{entry}</code>
          {isOwner && <RemoveButton label={t('remove', { entry })} onRemove={() => onRemove(entry)} />}
        </li>
      ))}
    </SettingsSection>
  );
}

function RemoveButton({ label, onRemove }: { label: string; onRemove(): Promise<unknown> }) {
  const remove = useAction(onRemove);
  return <IconButton icon={X} label={label} busy={remove.busy} onClick={() => remove.run()} />;
}
