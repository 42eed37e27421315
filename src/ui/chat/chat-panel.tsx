import { useSearchParams } from 'next/navigation';
import { Suspense, useEffect, useMemo, useState } from 'react';
import { pickSession, type Session } from '@/domain/session';
import type { Task } from '@/domain/task';
import { followChat } from '@/store/feeds';
import { useRuntime } from '@/store/runtime-store';
import { Loading } from '../kit/feedback';
import { dialogOnDemand, onDemand } from '../kit/on-demand';
import { OutOfReach } from '../shell/connection-state';
import { withExtraMessages } from '../shell/extra-messages';
import { withScreenMessages } from '../shell/screen-messages';
import { WorkspaceStatus } from '../workspace/workspace-status';
import { ChatContext } from './chat-context';
import { ChatFooter } from './chat-footer';
import { SessionBar } from './session-bar';
import { Transcript } from './transcript';
import { useCarriedDraft } from './use-carried-draft';

const NewAgentDialog = dialogOnDemand(() => withScreenMessages(import('./new-agent-dialog')));
const NotStarted = onDemand(() => withExtraMessages(import('./not-started')));
const FoundTranscript = onDemand(() => import('../search/found-transcript'));

/** The chat on screen changes only when the person picks another or follows a link, or when the workflow starts a new primary one. */
function useShownSession({ sessions }: Task) {
  const primaryId = sessions.find(({ primary }) => primary)?.id;
  const linkedId = useSearchParams().get('chat');
  const first =
    sessions.find(({ id }) => id === linkedId) ?? sessions.find(({ asking }) => asking) ?? pickSession(sessions);
  const [shown, setShown] = useState({ id: first?.id, primaryId, linkedId });
  // A run starts one chat after another, which must not pull the reader away.
  const staysPut = sessions.some(({ id, seat }) => id === shown.id && seat);
  if (shown.primaryId !== primaryId) setShown({ ...shown, id: staysPut ? shown.id : primaryId, primaryId });
  else if (shown.linkedId !== linkedId && sessions.some(({ id }) => id === linkedId))
    setShown({ id: first?.id, primaryId, linkedId });
  return [shown.id, (id: string) => setShown((current) => ({ ...current, id }))] as const;
}

export function ChatPanel({ task }: { task: Task }) {
  const [sessionId, showSession] = useShownSession(task);
  useCarriedDraft(task);
  const [isAdding, setIsAdding] = useState(false);
  const newAgent = () => setIsAdding(true);
  return (
    <>
      <WorkspaceStatus task={task} inChat />
      {sessionId ? (
        <SessionChat key={sessionId} task={task} sessionId={sessionId} onShow={showSession} onNewAgent={newAgent} />
      ) : (
        <Suspense fallback={<Loading />}>
          <NotStarted task={task} onNewAgent={newAgent} />
        </Suspense>
      )}
      <Suspense>
        {isAdding && <NewAgentDialog task={task} onStarted={showSession} onClose={() => setIsAdding(false)} />}
      </Suspense>
    </>
  );
}

interface SessionChatProps {
  task: Task;
  sessionId: string;
  onShow(sessionId: string): void;
  onNewAgent(): void;
}

function SessionChat({ task, sessionId, onShow, onNewAgent }: SessionChatProps) {
  const taskId = task.id;
  const address = useMemo(() => ({ taskId, sessionId }), [taskId, sessionId]);
  const session = useRuntime(({ chats }) => chats[sessionId]?.session);
  const connected = useRuntime((state) => state.connected);
  useEffect(() => followChat(taskId, sessionId), [taskId, sessionId]);
  return (
    <ChatContext value={address}>
      <SessionBar task={task} onShow={onShow} onNewAgent={onNewAgent} />
      {session && (
        <>
          <LinkedTranscript session={session} task={task} />
          <ChatFooter task={task} session={session} onNewAgent={onNewAgent} />
        </>
      )}
      {!session && (connected ? <Loading /> : <OutOfReach />)}
    </ChatContext>
  );
}

/** The transcript from its end, or at the message that the address names, until the reader leaves that. */
function LinkedTranscript({ session, task }: { session: Session; task: Task }) {
  const address = useSearchParams();
  const position = address.get('chat') === session.id ? address.get('message')?.match(/^\d{1,9}$/)?.[0] : undefined;
  const [left, setLeft] = useState<string>();
  if (!position || position === left) return <Transcript session={session} task={task} />;
  return (
    <Suspense fallback={<Loading />}>
      <FoundTranscript
        key={position}
        session={session}
        task={task}
        position={Number(position)}
        query={address.get('q') ?? ''}
        onLeave={() => setLeft(position)}
      />
    </Suspense>
  );
}
