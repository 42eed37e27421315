import { Ban, CircleAlert, CircleCheck, Play, Plus, RotateCcw } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Session } from '@/domain/session';
import { api, keyed } from '@/store/api';
import type { Look } from '../kit/badge';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useChatAddress } from './chat-context';

const closedLooks = {
  completed: { icon: CircleCheck, tone: 'good' },
  failed: { icon: CircleAlert, tone: 'bad' },
  cancelled: { icon: Ban, tone: 'neutral' },
} satisfies Record<string, Look>;

/** In place of the composer, once a chat has ended. */
export function ClosedBanner({ session, onNewAgent }: { session: Session; onNewAgent(): void }) {
  const t = useTranslations('chat');
  const closed = useTranslations('closedChat');
  const address = useChatAddress();
  const kind = session.state === 'failed' || session.state === 'cancelled' ? session.state : 'completed';
  const command = kind === 'completed' ? 'resume' : 'restart';
  // The reply can arrive before the live update, so the button stays busy until the session on screen changes.
  const [answered, setAnswered] = useState<Session | null>(null);
  const wake = useAction(() => api.chat[command].mutate(keyed(address)).then(() => setAnswered(session)));
  const busy = wake.busy || session.resuming || answered === session;
  return (
    <Banner look={closedLooks[kind]} title={closed(`${kind}.title`)} hint={closed(`${kind}.hint`)}>
      <Button variant="primary" icon={command === 'resume' ? Play : RotateCcw} busy={busy} onClick={() => wake.run()}>
        {t(busy ? 'resuming' : command)}
      </Button>
      <Button icon={Plus} disabled={busy} onClick={onNewAgent}>
        {t('newAgent')}
      </Button>
    </Banner>
  );
}
