import { useQuery } from '@tanstack/react-query';
import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { ConfirmButton } from '../kit/confirm-button';
import { Copyable } from '../kit/copyable';
import { Field, type FormText, Input } from '../kit/field';
import { FormButton } from '../kit/form-button';
import { reveal } from '../kit/reveal';
import { TimeAgo } from '../kit/time-ago';
import { toast } from '../kit/toast';
import { ListFallback, SettingsSection } from './settings-section';

type Service = 'ciTokens' | 'personalTokens';

/** Tokens of one kind. A new one is shown once, with an example of its use. */
export function TokenList({ service, example }: { service: Service; example(token: string): ReactNode }) {
  const t = useTranslations('tokens');
  const kind = useTranslations(service);
  const tokens = useQuery({ queryKey: [service], queryFn: () => api[service].list.query() });
  const [created, setCreated] = useState<{ id: string; name: string; token: string } | null>(null);
  async function create(text: FormText) {
    setCreated(await api[service].create.mutate({ name: text('name') }));
    await tokens.refetch();
  }
  async function revoke(id: string) {
    await api[service].revoke.mutate({ id });
    await tokens.refetch();
    toast.success(t('revoked'));
  }
  const add = (
    <FormButton icon={Plus} label={t('add')} submitLabel={t('create')} onSubmit={create}>
      <Field label={t('name')} hint={kind('nameHint')}>
        <Input required name="name" maxLength={limits.nameCharacters} />
      </Field>
    </FormButton>
  );
  return (
    <SettingsSection title={kind('title')} hint={kind('hint')} action={add}>
      <ListFallback query={tokens} empty={t('empty')} />
      {tokens.data?.map(({ id, name, createdAt }) => (
        <li key={id} aria-label={name}>
          <div className="flex items-center gap-2 py-2 pr-2 pl-4">
            <span className="wrap-anywhere flex-1 font-medium">{name}</span>
            <TimeAgo at={createdAt} className="text-muted text-xs" />
            <ConfirmButton
              icon={Trash2}
              label={t('revoke', { name })}
              title={t('revokeTitle', { name })}
              description={kind('revokeHint')}
              submitLabel={t('revokeAction')}
              onConfirm={() => revoke(id)}
            />
          </div>
          {created?.id === id && (
            <div ref={reveal} className="mx-2 mb-2 flex flex-col gap-3 rounded-lg bg-accent-wash p-3">
              <p role="status" className="wrap-anywhere font-medium">
                {t('created', { name })}
              </p>
              <Copyable label={t('token')} text={created.token} />
              {example(created.token)}
              <Button onClick={() => setCreated(null)} className="md:self-end">
                {t('done')}
              </Button>
            </div>
          )}
        </li>
      ))}
    </SettingsSection>
  );
}
