import { LogOut } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { callRoute } from '@/store/api';
import { forgetDrafts } from '@/store/drafts';
import { forgetOutbox } from '@/store/outbox';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { ownSubscription } from '../push/subscription';

/** Nothing of one person's is left for whoever signs in next. */
async function leave() {
  await (await ownSubscription())?.unsubscribe();
  await callRoute('/auth/sign-out', {});
  forgetDrafts();
  forgetOutbox();
  location.replace('/sign-in');
}

export function SignOutButton() {
  const t = useTranslations('settings');
  const signOut = useAction(leave);
  return (
    <Button icon={LogOut} busy={signOut.busy} onClick={() => signOut.run()}>
      {t('signOut')}
    </Button>
  );
}
