'use client';

import { useTranslations } from 'use-intl';
import { callRoute } from '@/store/api';
import { QueryFallback } from '../kit/feedback';
import type { FormText } from '../kit/field';
import { AccountCard, AccountForm } from './account-form';
import { SignInFields } from './fields';
import { returnPath } from './return-path';
import { useServerStatus } from './use-server-status';

async function signIn(text: FormText) {
  await callRoute('/auth/sign-in', { email: text('email'), password: text('password') });
  location.replace(returnPath(new URLSearchParams(location.search).get('next')));
}

export function SignInScreen() {
  const t = useTranslations('account');
  const status = useServerStatus();
  if (!status.data) return <QueryFallback query={status} />;
  if (!status.data.hasOwner) return <AccountCard title={t('noOwnerTitle')} hint={t('noOwnerHint')} />;
  return (
    <AccountCard title={t('signIn')} hint={t('signInHint')}>
      <AccountForm submitLabel={t('signIn')} onSubmit={signIn}>
        <SignInFields />
      </AccountForm>
      <p className="mt-4 text-muted text-xs">{t.rich('forgot', { code: (command) => <code>{command}</code> })}</p>
    </AccountCard>
  );
}
