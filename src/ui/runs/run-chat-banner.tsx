import { CircleStop, Network } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isAgentBusy, type Session } from '@/domain/session';
import { useStop } from '../chat/use-stop';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';

/** In place of the composer, while only the run may send to a chat. */
export function RunChatBanner({ session, isCoordinator }: { session: Session; isCoordinator: boolean }) {
  const t = useTranslations();
  const stop = useStop(session);
  return (
    <Banner
      look={{ icon: Network, tone: 'accent' }}
      title={t('runChat.seatTitle')}
      hint={t(isCoordinator ? 'runChat.coordinatorSeatHint' : 'runChat.seatHint')}
    >
      {isAgentBusy(session.state) && (
        <Button key={session.turn} icon={CircleStop} busy={stop.busy || session.stopping} onClick={() => stop.run()}>
          {t('composer.stop')}
        </Button>
      )}
    </Banner>
  );
}
