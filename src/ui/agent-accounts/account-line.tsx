import { LogIn, LogOut } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { AccountAddress } from '@/domain/agent-account-input';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { ConfirmButton } from '../kit/confirm-button';
import { dialogOnDemand } from '../kit/on-demand';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';

const SignInDialog = dialogOnDemand(() => import('./sign-in-dialog'));

interface AccountLineProps {
  name: string;
  address: AccountAddress;
  isSignedIn: boolean;
  onChange(): Promise<unknown>;
}

export function AccountLine({ name, address, isSignedIn, onChange }: AccountLineProps) {
  const t = useTranslations('agentAccounts');
  const { holder } = address;
  const mayChange = useHasRole(holder === 'me' ? 'member' : 'owner');
  const [isSigningIn, setIsSigningIn] = useState(false);

  const start = useAction(async () => {
    await api.agents.startSignIn.mutate(address);
    setIsSigningIn(true);
  });
  const end = useAction(async () => {
    setIsSigningIn(false);
    const ending = await api.agents.endSignIn.mutate(address);
    await onChange();
    if (ending.isSignedIn) toast.success(t('nowSignedIn', { name }));
    else toast.error(t('notFinished', { name }));
  });
  async function signOut() {
    await api.agents.signOut.mutate(address);
    await onChange();
  }

  return (
    <fieldset aria-label={t(`holder.${holder}`)} className="flex min-h-8 items-center gap-3">
      <p className="flex-1">
        {t(`holder.${holder}`)} <span className="text-muted">· {t(isSignedIn ? 'signedIn' : 'signedOut')}</span>
      </p>
      {mayChange && !isSignedIn && (
        <Button icon={LogIn} busy={start.busy || end.busy} onClick={() => start.run()}>
          {t('signIn')}
        </Button>
      )}
      {mayChange && isSignedIn && (
        <ConfirmButton
          showsLabel
          icon={LogOut}
          label={t('signOut')}
          title={t(`signOutTitle.${holder}`, { name })}
          description={t('signOutHint')}
          submitLabel={t('signOut')}
          onConfirm={signOut}
        />
      )}
      {isSigningIn && (
        <Suspense>
          <SignInDialog name={name} kind={address.kind} address={address} type="terminal" onClose={() => end.run()} />
        </Suspense>
      )}
    </fieldset>
  );
}
