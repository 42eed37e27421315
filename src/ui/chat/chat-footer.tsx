import { Archive, ArchiveRestore, Ban, CircleAlert, CircleCheck, Play, Plus, RotateCcw } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { isLive, type Session } from '@/domain/session';
import { isWaiting, type Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { NoteSlot, useIsNoting } from '../comments/note-mode';
import type { Look } from '../kit/badge';
import { Banner } from '../kit/banner';
import { Button } from '../kit/button';
import { partOnDemand } from '../kit/on-demand';
import { useAction } from '../kit/use-action';
import { RunChatBanner } from '../runs/run-chat-banner';
import { useHasRole } from '../shell/me';
import { HoldBanner } from '../task/hold-banner';
import { useTaskCommand } from '../task/task-menu';
import { Typists } from '../team/presence';
import { LimitNotice } from '../usage-limits/limit-notice';
import { useChat, useChatAddress } from './chat-context';
import { Composer } from './composer';
import { Outbox } from './outbox';
import { SignInOffer } from './sign-in-offer';

const Queue = partOnDemand(async () => (await import('./queue')).Queue);

interface ChatFooterProps {
  task: Task;
  session: Session;
  onNewAgent(): void;
}

/** The composer, or in its place a banner with the ways to go on. */
export function ChatFooter(props: ChatFooterProps) {
  const { task, session } = props;
  const isReplaced = task.sessions.some(({ id, replacedBy }) => id === session.id && replacedBy);
  const isMember = useHasRole('member');
  const mayAct = isMember && !isReplaced;
  const runRole = task.sessions.find(({ id }) => id === session.id)?.seat;
  const isLimited = task.sessions.some(({ id, limitWait }) => id === session.id && limitWait);
  const takesMessages = isLive(session.state) && !session.resuming;
  const hasComposer = mayAct && takesMessages && !task.archived && !runRole?.isOpen;
  const isNoting = useIsNoting(task.id);
  // The queue stays mounted once it is empty again: it may hold an open edit, or a message to put back.
  const hasQueue = useChat(({ queue }) => queue.length > 0);
  const [hasHadQueue, setHasHadQueue] = useState(false);
  if (hasQueue && !hasHadQueue) setHasHadQueue(true);

  function composerOrBanner() {
    if (task.archived) return <ArchivedBanner task={task} />;
    if (runRole?.isOpen) return <RunChatBanner session={session} isCoordinator={runRole.nodeId === null} />;
    if (!takesMessages) return <ClosedBanner {...props} />;
    return !isNoting && <Composer session={session} />;
  }

  return (
    <div className="mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-2 px-2.5 pt-1 pb-2.5 md:px-4 md:pb-4">
      <Typists taskId={task.id} />
      <HoldBanner task={task} />
      {mayAct && <SignInOffer task={task} session={session} />}
      <LimitNotice task={task} sessionId={session.id} />
      {isMember && hasHadQueue && !runRole?.isOpen && (
        <Queue session={session} isHeld={isWaiting(task) || isLimited || isReplaced} />
      )}
      <Outbox sessionId={session.id} />
      {mayAct && composerOrBanner()}
      {isMember && <NoteSlot taskId={task.id} composerDraft={hasComposer ? session.id : undefined} />}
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
  // The reply can arrive before the live update, so the button stays busy until the session on screen changes.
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
