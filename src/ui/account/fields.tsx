import { useTranslations } from 'use-intl';
import { Field, type FormText, Input } from '../kit/field';

export function NameField({ name }: { name?: string }) {
  const t = useTranslations('account');
  return (
    <Field label={t('name')}>
      <Input name="name" autoComplete="name" defaultValue={name} maxLength={100} required autoFocus />
    </Field>
  );
}

export function NewPasswordField({ label }: { label?: string }) {
  const t = useTranslations('account');
  return (
    <Field label={label ?? t('password')} hint={t('passwordHint')}>
      <Input name="password" type="password" autoComplete="new-password" minLength={10} required />
    </Field>
  );
}

export function NewAccountFields() {
  const t = useTranslations('account');
  return (
    <>
      <NameField />
      <Field label={t('email')}>
        <Input name="email" type="email" autoComplete="username" required />
      </Field>
      <NewPasswordField />
    </>
  );
}

export const newAccountFrom = (text: FormText) => ({
  name: text('name'),
  email: text('email'),
  password: text('password'),
});

export function SignInFields() {
  const t = useTranslations('account');
  return (
    <>
      <Field label={t('email')}>
        <Input name="email" type="email" autoComplete="username" required autoFocus />
      </Field>
      <Field label={t('password')}>
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
    </>
  );
}
