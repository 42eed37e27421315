import { KeyRound, LogIn } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Agent } from '@/domain/agent';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { useHasRole } from '../shell/me';
import { WithScreenMessages } from '../shell/screen-messages';
import { useServerSignIn } from './use-server-sign-in';

export default function SignedOutBanner({ agent }: { agent: Agent }) {
  return (
    <WithScreenMessages>
      <BannerWithSignIn agent={agent} />
    </WithScreenMessages>
  );
}

function BannerWithSignIn({ agent }: { agent: Agent }) {
  const t = useTranslations('agentAccounts');
  const isOwner = useHasRole('owner');
  const signIn = useServerSignIn(agent);
  return (
    <Banner
      look={{ icon: KeyRound, tone: 'warn' }}
      title={t('signedOutTitle', { name: agent.name })}
      hint={t(isOwner ? 'signedOutHint' : 'askOwner')}
    >
      {isOwner && (
        <Button variant="primary" icon={LogIn} busy={signIn.busy} onClick={signIn.start}>
          {t('signIn')}
        </Button>
      )}
      {signIn.dialog}
    </Banner>
  );
}
