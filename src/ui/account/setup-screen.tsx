'use client';

import clsx from 'clsx';
import { useTranslations } from 'use-intl';
import { callRoute } from '@/store/api';
import { buttonClass } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import { Field, Input } from '../kit/field';
import { AccountCard, AccountForm } from './account-form';
import { useHasOwner } from './use-has-owner';

async function claim(text: (name: string) => string) {
  await callRoute('/auth/claim', {
    token: location.hash.slice(1),
    name: text('name'),
    email: text('email'),
    password: text('password'),
  });
  location.replace('/');
}

export function SetupScreen() {
  const t = useTranslations('account');
  const hasOwner = useHasOwner();
  if (hasOwner.data === undefined) return <QueryFallback query={hasOwner} />;
  if (hasOwner.data) {
    return (
      <AccountCard title={t('linkUsedTitle')} hint={t('linkUsedHint')}>
        <a href="/" className={clsx(buttonClass('primary'), 'mt-5 w-full')}>
          {t('signIn')}
        </a>
      </AccountCard>
    );
  }
  return (
    <AccountCard title={t('setupTitle')} hint={t('setupHint')}>
      <AccountForm submitLabel={t('createAccount')} onSubmit={claim}>
        <Field label={t('name')}>
          <Input name="name" autoComplete="name" required autoFocus />
        </Field>
        <Field label={t('email')}>
          <Input name="email" type="email" autoComplete="username" required />
        </Field>
        <Field label={t('password')} hint={t('passwordHint')}>
          <Input name="password" type="password" autoComplete="new-password" minLength={10} required />
        </Field>
      </AccountForm>
    </AccountCard>
  );
}
