'use client';

import { useTranslations } from 'use-intl';
import { callRoute } from '@/store/api';
import { QueryFallback } from '../kit/feedback';
import type { FormText } from '../kit/field';
import { isOfferTaken, SandboxOffer } from '../sandbox/sandbox-offer';
import { AccountCard, AccountForm, EnterLink } from './account-form';
import { NewAccountFields, newAccountFrom } from './fields';
import { useServerStatus } from './use-server-status';

async function claim(text: FormText) {
  await callRoute('/auth/claim', {
    token: location.hash.slice(1),
    ...newAccountFrom(text),
    sandbox: isOfferTaken(text),
  });
  location.replace('/');
}

export function SetupScreen() {
  const t = useTranslations('account');
  const status = useServerStatus();
  if (!status.data) return <QueryFallback query={status} />;
  if (status.data.hasOwner) {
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
        <SandboxOffer problem={status.data.sandboxProblem} />
      </AccountForm>
    </AccountCard>
  );
}
