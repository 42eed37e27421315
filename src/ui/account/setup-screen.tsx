'use client';

import { useTranslations } from 'use-intl';
import { callRoute } from '@/store/api';
import { QueryFallback } from '../kit/feedback';
import { AccountCard, AccountForm, EnterLink } from './account-form';
import { NewAccountFields, newAccountFrom } from './fields';
import { useHasOwner } from './use-has-owner';

async function claim(text: (name: string) => string) {
  await callRoute('/auth/claim', { token: location.hash.slice(1), ...newAccountFrom(text) });
  location.replace('/');
}

export function SetupScreen() {
  const t = useTranslations('account');
  const hasOwner = useHasOwner();
  if (hasOwner.data === undefined) return <QueryFallback query={hasOwner} />;
  if (hasOwner.data) {
    return (
      <AccountCard title={t('linkUsedTitle')} hint={t('linkUsedHint')}>
        <EnterLink />
      </AccountCard>
    );
  }
  return (
    <AccountCard title={t('setupTitle')} hint={t('setupHint')}>
      <AccountForm submitLabel={t('createAccount')} onSubmit={claim}>
        <NewAccountFields />
      </AccountForm>
    </AccountCard>
  );
}
