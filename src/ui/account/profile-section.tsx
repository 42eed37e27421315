import { useQueryClient } from '@tanstack/react-query';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { Field, type FormText, Input } from '../kit/field';
import { FormButton } from '../kit/form-button';
import { toast } from '../kit/toast';
import { SettingsRow, SettingsSection } from '../settings/settings-section';
import { useMe } from '../shell/me';
import { NameField, NewPasswordField } from './fields';
import { SignOutButton } from './sign-out-button';

export function ProfileSection() {
  const t = useTranslations('profile');
  const account = useTranslations('account');
  const save = useTranslations('common')('save');
  const queries = useQueryClient();
  const { data: me, refetch } = useMe();
  if (!me) return null;
  async function changePassword(text: FormText) {
    await api.account.changePassword.mutate({ current: text('current'), password: text('password') });
    toast.success(t('passwordChanged'));
    await queries.invalidateQueries({ queryKey: ['devices'] });
  }
  return (
    <SettingsSection title={t('title')} hint={t('hint')} action={<SignOutButton />}>
      <SettingsRow label={me.name} hint={me.email}>
        <FormButton
          label={t('rename')}
          submitLabel={save}
          onSubmit={(text) => api.account.rename.mutate({ name: text('name') }).then(() => refetch())}
        >
          <NameField name={me.name} />
        </FormButton>
      </SettingsRow>
      <SettingsRow label={account('password')}>
        <FormButton
          label={t('changePassword')}
          description={t('changePasswordHint')}
          submitLabel={save}
          onSubmit={changePassword}
        >
          <Field label={t('currentPassword')}>
            <Input name="current" type="password" autoComplete="current-password" required />
          </Field>
          <NewPasswordField label={t('newPassword')} />
        </FormButton>
      </SettingsRow>
    </SettingsSection>
  );
}
