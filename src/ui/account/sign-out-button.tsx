import { LogOut } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { callRoute } from '@/store/api';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { forgetPerson } from './forget-person';

async function leave() {
  await callRoute('/auth/sign-out', {});
  await forgetPerson();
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
