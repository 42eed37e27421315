import { useState } from 'react';
import { isLive, type Session } from '@/domain/session';
import { isWaiting, type Task } from '@/domain/task';
import { NoteSlot, useIsNoting } from '../comments/note-mode';
import { partOnDemand } from '../kit/on-demand';
import { withExtraMessages } from '../shell/extra-messages';
import { useHasRole } from '../shell/me';
import { withScreenMessages } from '../shell/screen-messages';
import { Typists } from '../team/presence';
import { LimitNotice } from '../usage-limits/limit-notice';
import { useChat } from './chat-context';
import { Composer } from './composer';
import { HoldNotice } from './hold-notice';
import { Outbox } from './outbox';
import { SignInOffer } from './sign-in-offer';

const Queue = partOnDemand(async () => (await withScreenMessages(import('./queue'))).Queue);
const ArchivedBanner = partOnDemand(async () => (await withExtraMessages(import('./archived-banner'))).ArchivedBanner);
const ClosedBanner = partOnDemand(async () => (await withExtraMessages(import('./closed-banner'))).ClosedBanner);
const RunChatBanner = partOnDemand(async () => (await import('../runs/run-chat-banner')).RunChatBanner);

interface ChatFooterProps {
  task: Task;
  session: Session;
  onNewAgent(): void;
}

/** The composer, or in its place a banner with the ways to go on. */
export function ChatFooter({ task, session, onNewAgent }: ChatFooterProps) {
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
    if (!takesMessages) return <ClosedBanner session={session} onNewAgent={onNewAgent} />;
    return !isNoting && <Composer session={session} />;
  }

  return (
    <div className="mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-2 px-2.5 pt-1 pb-2.5 md:px-4 md:pb-4">
      <Typists taskId={task.id} />
      <HoldNotice task={task} />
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
