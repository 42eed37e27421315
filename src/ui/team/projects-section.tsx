import { Plus } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { switchProject } from '@/store/open-project';
import { Button } from '../kit/button';
import { Field, Input } from '../kit/field';
import { FormButton } from '../kit/form-button';
import { isOfferTaken, SandboxOffer } from '../sandbox/sandbox-offer';
import { useSandboxStatus } from '../sandbox/use-sandbox-status';
import { SettingsRow, SettingsSection } from '../settings/settings-section';
import { useHasRole, useMe } from '../shell/me';

export function ProjectsSection() {
  const t = useTranslations('projects');
  const me = useMe();
  const isOwner = useHasRole('owner');
  const sandbox = useSandboxStatus();
  const nameField = (name?: string) => (
    <Field label={t('name')}>
      <Input name="name" required defaultValue={name} maxLength={limits.nameCharacters} />
    </Field>
  );
  const create = isOwner && (
    <FormButton
      icon={Plus}
      label={t('new')}
      submitLabel={t('create')}
      onSubmit={async (text) => {
        const { id } = await api.project.create.mutate({ name: text('name'), sandbox: isOfferTaken(text) });
        switchProject(id);
      }}
    >
      {nameField()}
      <SandboxOffer problem={sandbox.data?.problem?.cause} />
    </FormButton>
  );
  return (
    <SettingsSection title={t('title')} hint={t('hint')} action={create}>
      {me.data?.projects.map(({ id, name }) =>
        id === me.data.project.id ? (
          <SettingsRow key={id} label={name} hint={t('current')}>
            {isOwner && (
              <FormButton
                label={t('rename')}
                submitLabel={t('rename')}
                onSubmit={(text) => api.project.rename.mutate({ name: text('name') }).then(() => me.refetch())}
              >
                {nameField(name)}
              </FormButton>
            )}
          </SettingsRow>
        ) : (
          <SettingsRow key={id} label={name}>
            <Button onClick={() => switchProject(id)}>{t('open')}</Button>
          </SettingsRow>
        ),
      )}
    </SettingsSection>
  );
}
