'use client';

import { useTranslations } from 'use-intl';
import { callRoute } from '@/store/api';
import { QueryFallback } from '../kit/feedback';
import { AccountCard, AccountForm } from './account-form';
import { SignInFields } from './fields';
import { useHasOwner } from './use-has-owner';

async function signIn(text: (name: string) => string) {
  await callRoute('/auth/sign-in', { email: text('email'), password: text('password') });
  const next = new URLSearchParams(location.search).get('next') ?? '';
  location.replace(/^(\/[\w-]+)+(\?[\w=&.-]*)?$/.test(next) ? next : '/');
}

export function SignInScreen() {
  const t = useTranslations('account');
  const hasOwner = useHasOwner();
  if (hasOwner.data === undefined) return <QueryFallback query={hasOwner} />;
  if (!hasOwner.data) return <AccountCard title={t('noOwnerTitle')} hint={t('noOwnerHint')} />;
  return (
    <AccountCard title={t('signIn')} hint={t('signInHint')}>
      <AccountForm submitLabel={t('signIn')} onSubmit={signIn}>
        <SignInFields />
      </AccountForm>
      <p className="mt-4 text-muted text-xs">{t.rich('forgot', { code: (command) => <code>{command}</code> })}</p>
    </AccountCard>
  );
}
