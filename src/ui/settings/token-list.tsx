import { useQuery } from '@tanstack/react-query';
import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { Button, IconButton } from '../kit/button';
import { Copyable } from '../kit/copyable';
import { QueryFallback } from '../kit/feedback';
import { Field, Input } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { TimeAgo } from '../kit/time-ago';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { SettingsSection } from './settings-section';

type Service = 'ciTokens' | 'personalTokens';

/** Tokens of one kind. A new one is shown once, with an example of its use. */
export function TokenList({ service, example }: { service: Service; example(token: string): ReactNode }) {
  const t = useTranslations('tokens');
  const kind = useTranslations(service);
  const tokens = useQuery({ queryKey: [service], queryFn: () => api[service].list.query() });
  const [isAdding, setIsAdding] = useState(false);
  const [created, setCreated] = useState<{ id: string; name: string; token: string } | null>(null);
  const create = useAction(
    async (name: string) => {
      setCreated(await api[service].create.mutate({ name }));
      await tokens.refetch();
      setIsAdding(false);
    },
    { inline: true },
  );
  const add = (
    <Button icon={Plus} onClick={() => setIsAdding(true)}>
      {t('add')}
    </Button>
  );
  return (
    <SettingsSection title={kind('title')} hint={kind('hint')} action={add}>
      {!tokens.data && (
        <li>
          <QueryFallback query={tokens} />
        </li>
      )}
      {tokens.data?.length === 0 && <li className="px-4 py-3 text-muted">{t('empty')}</li>}
      {tokens.data?.map(({ id, name, createdAt }) => (
        <li key={id} aria-label={name}>
          <div className="flex items-center gap-2 py-2 pr-2 pl-4">
            <span className="wrap-anywhere flex-1 font-medium">{name}</span>
            <TimeAgo at={createdAt} className="text-muted text-xs" />
            <Revoke service={service} id={id} name={name} onRevoked={tokens.refetch} />
          </div>
          {created?.id === id && (
            <div className="mx-2 mb-2 flex flex-col gap-3 rounded-lg bg-accent-wash p-3">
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
      {isAdding && (
        <FormDialog
          title={t('add')}
          submitLabel={t('create')}
          action={create}
          onSubmit={(text) => create.run(text('name'))}
          onClose={() => setIsAdding(false)}
        >
          <Field label={t('name')} hint={kind('nameHint')}>
            <Input required name="name" maxLength={limits.nameCharacters} />
          </Field>
        </FormDialog>
      )}
    </SettingsSection>
  );
}

interface RevokeProps {
  service: Service;
  id: string;
  name: string;
  onRevoked(): Promise<unknown>;
}

function Revoke({ service, id, name, onRevoked }: RevokeProps) {
  const t = useTranslations('tokens');
  const kind = useTranslations(service);
  const [isAsking, setIsAsking] = useState(false);
  const revoke = useAction(
    async () => {
      await api[service].revoke.mutate({ id });
      await onRevoked();
      toast.success(t('revoked'));
    },
    { inline: true },
  );
  return (
    <>
      <IconButton icon={Trash2} label={t('revoke', { name })} onClick={() => setIsAsking(true)} />
      {isAsking && (
        <FormDialog
          danger
          title={t('revokeTitle', { name })}
          description={kind('revokeHint')}
          submitLabel={t('revokeAction')}
          action={revoke}
          onSubmit={() => revoke.run()}
          onClose={() => setIsAsking(false)}
        />
      )}
    </>
  );
}
