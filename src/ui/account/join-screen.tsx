'use client';

import { useQuery } from '@tanstack/react-query';
import { useState, useSyncExternalStore } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import type { LinkOffer } from '@/domain/one-time-link';
import { callRoute } from '@/store/api';
import { openProject } from '@/store/open-project';
import { Button } from '../kit/button';
import { QueryFallback } from '../kit/feedback';
import type { FormText } from '../kit/field';
import { useErrorText } from '../kit/use-error-text';
import { AccountCard, AccountForm, EnterLink } from './account-form';
import { NewAccountFields, NewPasswordField, newAccountFrom, SignInFields } from './fields';

type Offer = LinkOffer & { signedInAs: string | null };

function onHashChange(notify: () => void) {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

/** Where an invitation, a pairing code or a recovery link leads. Only submitting the form uses the link up. */
export function JoinScreen() {
  const t = useTranslations('join');
  const token = useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => '',
  );
  const offer = useQuery({
    queryKey: ['link', token],
    queryFn: () => callRoute<Offer>('/auth/link', { token }),
    staleTime: Infinity,
  });
  const errorText = useErrorText();
  const refusal = serverErrorIn(offer.error);
  if (refusal) {
    return (
      <AccountCard title={t('refusedTitle')} hint={errorText(refusal)}>
        <EnterLink />
      </AccountCard>
    );
  }
  if (!offer.data) return <QueryFallback query={offer} />;
  if (offer.data.kind === 'invitation') return <Invitation token={token} {...offer.data} />;
  const { kind, name } = offer.data;
  async function enter(text: FormText) {
    await callRoute(kind === 'pairing' ? '/auth/pair' : '/auth/recover', { token, password: text('password') });
    location.replace('/');
  }
  return (
    <AccountCard title={t(`${kind}.title`)} hint={t(`${kind}.hint`, { name })}>
      <AccountForm submitLabel={t(`${kind}.action`)} onSubmit={enter}>
        {kind === 'recovery' && <NewPasswordField />}
      </AccountForm>
    </AccountCard>
  );
}

function Invitation({
  token,
  name,
  project,
  role,
  signedInAs,
}: Extract<Offer, { kind: 'invitation' }> & { token: string }) {
  const t = useTranslations('join');
  const people = useTranslations('people');
  const [way, setWay] = useState<'new' | 'known' | 'signedIn'>(signedInAs ? 'signedIn' : 'new');
  async function join(text: FormText) {
    if (way === 'known') await callRoute('/auth/sign-in', { email: text('email'), password: text('password') });
    const account = way === 'new' ? newAccountFrom(text) : undefined;
    openProject((await callRoute<{ projectId: string }>('/auth/join', { token, account })).projectId);
    location.replace('/');
  }
  return (
    <AccountCard title={t('title', { project })} hint={`${t('invitedBy', { name, role })} ${people(`can.${role}`)}`}>
      <AccountForm key={way} submitLabel={t(`join.${way}`, { name: signedInAs ?? '' })} onSubmit={join}>
        {way === 'new' && <NewAccountFields />}
        {way === 'known' && <SignInFields />}
      </AccountForm>
      <Button variant="ghost" onClick={() => setWay(way === 'new' ? 'known' : 'new')} className="mt-2 w-full">
        {t(way === 'new' ? 'haveAccount' : 'needAccount')}
      </Button>
    </AccountCard>
  );
}
