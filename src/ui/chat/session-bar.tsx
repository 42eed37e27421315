import { Bot, Plus, Power, Workflow } from 'lucide-react';
import { Suspense } from 'react';
import { useTranslations } from 'use-intl';
import { isLive } from '@/domain/session';
import { isActive, type SessionSummary, type Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { IconButton } from '../kit/button';
import { ConfirmButton } from '../kit/confirm-button';
import { onDemand } from '../kit/on-demand';
import { Select } from '../kit/select';
import { useHasRole } from '../shell/me';
import { useChat, useChatAddress } from './chat-context';
import { MessageDialogs } from './message-dialogs';

const ReplacedBar = onDemand(() => import('./replaced-bar'));

interface SessionBarProps {
  task: Task;
  onShow(sessionId: string): void;
  onNewAgent(): void;
}

export function SessionBar(props: SessionBarProps) {
  const { task, onShow } = props;
  const { sessionId } = useChatAddress();
  const replacement = task.sessions.find(({ id }) => id === sessionId)?.replacedBy;
  return (
    <>
      <SessionControls {...props} />
      <Suspense>{replacement && <ReplacedBar task={task} replacement={replacement} onShow={onShow} />}</Suspense>
      <MessageDialogs task={task} onShow={onShow} />
    </>
  );
}

/** Whose chat this is, and the way to the task's other ones. */
function SessionControls({ task, onShow, onNewAgent }: SessionBarProps) {
  const t = useTranslations('chat');
  const address = useChatAddress();
  const mayAct = useHasRole('member') && !task.archived;
  const shown = task.sessions.find(({ id }) => id === address.sessionId);
  const nodes = useTranslations('runChat');
  const nameOf = ({ agentName: name, seat: runRole }: SessionSummary) =>
    runRole ? nodes('chatName', { node: runRole.nodeId ?? nodes('coordinator'), name }) : name;
  const replaced = useTranslations('replacedChat')('state');
  const stateOf = ({ replacedBy, state, asking }: SessionSummary) =>
    replacedBy && !isLive(state) ? replaced : t(`state.${asking ? 'asking' : state}`);
  const label = (session: SessionSummary, index: number) =>
    t('sessionOption', {
      number: index + 1,
      name: nameOf(session),
      state: stateOf(session),
    });

  return (
    <div className="flex min-h-11 shrink-0 items-center border-b pr-0.5 pl-4 md:pr-2">
      <Bot className="text-muted" />
      {task.sessions.length > 1 ? (
        <Select
          quiet
          aria-label={t('session')}
          value={address.sessionId}
          onChange={(event) => onShow(event.target.value)}
        >
          {task.sessions.map((session, index) => (
            <option key={session.id} value={session.id}>
              {label(session, index)}
            </option>
          ))}
        </Select>
      ) : (
        <h2 className="truncate px-2 font-medium text-[13.5px]">{shown && nameOf(shown)}</h2>
      )}
      {shown?.followUp && (
        <span title={t('followUpHint')} className="shrink-0 rounded-full bg-wash px-2 py-0.5 text-muted text-xs">
          {t('followUp')}
        </span>
      )}
      <span className="flex-1" />
      <ContextMeter />
      {mayAct && shown && isLive(shown.state) && !shown.seat?.isOpen && (
        <>
          {(shown.followUp || !shown.primary) && isActive(task.state) && (
            <ConfirmButton
              icon={Workflow}
              label={t('takeOver')}
              title={t('takeOverTitle')}
              description={t('takeOverHint')}
              submitLabel={t('takeOverAction')}
              danger={false}
              onConfirm={() => api.chat.takeOver.mutate(keyed(address))}
            />
          )}
          <IconButton icon={Plus} label={t('newAgent')} onClick={onNewAgent} />
          <ConfirmButton
            icon={Power}
            label={t('end')}
            title={t('endTitle')}
            description={t(isActive(task.state) ? 'endHintActive' : 'endHint')}
            submitLabel={t('end')}
            onConfirm={() => api.chat.end.mutate(keyed(address))}
          />
        </>
      )}
    </div>
  );
}

function ContextMeter() {
  const t = useTranslations('chat');
  const context = useChat(({ session }) => session.context);
  if (!context?.size) return null;
  const share = Math.min(1, context.used / context.size);
  const description = t('contextUse', { ...context });
  return (
    <span
      role="img"
      aria-label={description}
      title={description}
      className="flex shrink-0 items-center gap-1.5 px-2 text-muted text-xs tabular-nums"
    >
      <svg viewBox="0 0 16 16" aria-hidden className="size-3.5 -rotate-90 fill-none stroke-[2.5]">
        <circle cx="8" cy="8" r="6.5" className="stroke-line" />
        <circle cx="8" cy="8" r="6.5" pathLength={1} strokeDasharray={`${share} 1`} className="stroke-accent" />
      </svg>
      {t('contextShare', { share })}
    </span>
  );
}
