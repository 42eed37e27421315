import { Archive, ArchiveRestore, Ban, CircleAlert, CircleCheck, Play, Plus, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { isLive, type Session } from '@/domain/session';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { type Look, StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { useTaskCommand } from '../task/task-menu';
import { useChatAddress } from './chat-context';
import { Composer } from './composer';
import { Queue } from './queue';

interface ChatFooterProps {
  task: Task;
  session: Session;
  onNewAgent(): void;
}

/** The composer, or in its place a banner with the ways to go on. */
export function ChatFooter(props: ChatFooterProps) {
  const { task, session } = props;
  if (!useHasRole('member')) return null;
  const takesMessages = isLive(session.state) && !session.resuming;
  return (
    <div className="mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-2 px-2.5 pt-1 pb-2.5 md:px-4 md:pb-4">
      <Queue session={session} />
      {task.archived ? (
        <ArchivedBanner task={task} />
      ) : takesMessages ? (
        <Composer session={session} />
      ) : (
        <ClosedBanner {...props} />
      )}
    </div>
  );
}

const closedLooks = {
  completed: { icon: CircleCheck, tone: 'good' },
  failed: { icon: CircleAlert, tone: 'bad' },
  cancelled: { icon: Ban, tone: 'neutral' },
} satisfies Record<string, Look>;

function ClosedBanner({ session, onNewAgent }: ChatFooterProps) {
  const t = useTranslations('chat');
  const address = useChatAddress();
  const kind = session.state === 'failed' || session.state === 'cancelled' ? session.state : 'completed';
  const command = kind === 'completed' ? 'resume' : 'restart';
  // The reply can overtake the live update. Until that arrives, the session on screen is still the one that was tapped.
  const [answered, setAnswered] = useState<Session | null>(null);
  const wake = useAction(() => api.chat[command].mutate(keyed(address)).then(() => setAnswered(session)));
  const busy = wake.busy || session.resuming || answered === session;
  return (
    <Banner look={closedLooks[kind]} title={t(`closed.${kind}.title`)} hint={t(`closed.${kind}.hint`)}>
      <Button variant="primary" icon={command === 'resume' ? Play : RotateCcw} busy={busy} onClick={() => wake.run()}>
        {t(busy ? 'resuming' : command)}
      </Button>
      <Button icon={Plus} disabled={busy} onClick={onNewAgent}>
        {t('newAgent')}
      </Button>
    </Banner>
  );
}

function ArchivedBanner({ task }: { task: Task }) {
  const t = useTranslations();
  const command = useTaskCommand(task.id);
  return (
    <Banner
      look={{ icon: Archive, tone: 'neutral' }}
      title={t('chat.closed.archived.title')}
      hint={t('chat.closed.archived.hint')}
    >
      <Button icon={ArchiveRestore} busy={command.busy} onClick={() => command.run('unarchive')}>
        {t('task.command.unarchive')}
      </Button>
    </Banner>
  );
}

function Banner({ look, title, hint, children }: { look: Look; title: string; hint: string; children: ReactNode }) {
  return (
    <section
      aria-label={title}
      className="flex gap-3 rounded-xl border bg-canvas p-3 max-md:flex-col md:flex-wrap md:items-center"
    >
      <div className="flex flex-1 gap-2.5 md:basis-56">
        <StatusIcon {...look} className="mt-0.5 pointer-coarse:mt-1" />
        <div>
          <h2 className="font-medium">{title}</h2>
          <p className="text-muted text-xs">{hint}</p>
        </div>
      </div>
      <div className="flex gap-2 max-md:flex-col max-md:*:min-h-11">{children}</div>
    </section>
  );
}
