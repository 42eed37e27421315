import { CircleStop, Network } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Session } from '@/domain/session';
import { api, keyed } from '@/store/api';
import { useChatAddress } from '../chat/chat-context';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';

/** In place of the composer, while only the run may send to a chat. */
export function SeatBanner({ session, isCoordinator }: { session: Session; isCoordinator: boolean }) {
  const t = useTranslations();
  const address = useChatAddress();
  const stop = useAction(() => api.chat.stop.mutate(keyed(address)));
  return (
    <Banner
      look={{ icon: Network, tone: 'accent' }}
      title={t('node.seatTitle')}
      hint={t(isCoordinator ? 'node.coordinatorSeatHint' : 'node.seatHint')}
    >
      {(session.state === 'running' || session.state === 'starting') && (
        <Button icon={CircleStop} busy={stop.busy || session.stopping} onClick={() => stop.run()}>
          {t('composer.stop')}
        </Button>
      )}
    </Banner>
  );
}
