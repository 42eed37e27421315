import clsx from 'clsx';
import { Flag, Hand, MessageSquare, ShieldAlert, Square, Trophy } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Entrant, Race } from '@/domain/race';
import { isAgentBusy } from '@/domain/session';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { asProse } from '../chat/as-prose';
import { Badge } from '../kit/badge';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { useTask } from '../task/use-task';
import { ChatLink } from './chat-link';
import { EntrantFigures } from './entrant-figures';
import { EntrantName } from './entrant-letter';
import { EntrantStanding } from './entrant-standing';
import { KeepButton } from './keep-button';
import { isUnderWay, leadersOf } from './standings';

export function EntrantCard({ task, race, entrant }: { task: Task; race: Race; entrant: Entrant }) {
  const t = useTranslations();
  const isMember = useHasRole('member');
  const { id, label, rank, phase, findings, problem, reply } = entrant;
  const isWinner = race.winner === id;
  const isLeader = leadersOf(race).includes(entrant);
  return (
    <article
      aria-label={label}
      className={clsx(
        'flex min-w-0 flex-col gap-3 rounded-xl border bg-raised p-3.5 shadow-card',
        isWinner && 'border-good ring-1 ring-good',
        isLeader && 'border-accent ring-1 ring-accent',
        phase === 'asking' && 'border-warn ring-1 ring-warn',
      )}
    >
      <header className="flex flex-col gap-2">
        <div className="flex items-start justify-between gap-3">
          <h3 className="min-w-0 font-semibold text-[15px]">
            <EntrantName race={race} entrant={entrant} />
          </h3>
          {rank !== null && (
            <span
              className={clsx('shrink-0 tabular-nums', isUnderWay(race) ? 'text-muted' : 'font-semibold text-[15px]')}
            >
              {t(isUnderWay(race) ? 'race.rankSoFar' : 'race.rank', { rank })}
            </span>
          )}
        </div>
        <div className="flex flex-wrap gap-1.5">
          <EntrantStanding entrant={entrant} />
          {isWinner && (
            <Badge icon={Trophy} tone="good">
              {t('race.kept')}
            </Badge>
          )}
          {isLeader && (
            <Badge icon={Flag} tone="accent">
              {t(race.status === 'tie' ? 'race.tied' : 'race.leads')}
            </Badge>
          )}
        </div>
      </header>
      {entrant.beganAt !== null && <EntrantFigures entrant={entrant} beganAt={entrant.beganAt} />}
      {findings.length > 0 && (
        <ul className="flex flex-col gap-1.5 rounded-lg bg-bad-wash px-2.5 py-2 text-xs">
          {findings.map(({ cause, subject, detail }) => (
            <li key={`${cause} ${subject}`} className="wrap-anywhere flex gap-2">
              <ShieldAlert className="mt-px size-3.5 text-bad" />
              <p>
                <span className="font-medium text-bad">{t(`race.finding.${cause}`)}</span>
                <span className="line-clamp-2">
                  <code>{subject}</code> {detail && `· ${detail}`}
                </span>
              </p>
            </li>
          ))}
        </ul>
      )}
      {problem && <p className="wrap-anywhere line-clamp-4 text-bad text-xs">{problem}</p>}
      {reply && (
        <blockquote className="wrap-anywhere line-clamp-3 border-edge border-l-2 pl-2.5 text-[13px] text-muted">
          {asProse(reply)}
        </blockquote>
      )}
      <footer className="mt-auto flex flex-wrap gap-2 empty:hidden max-md:*:grow">
        <EntrantLink entrant={entrant} />
        {isMember && ['queued', 'working', 'asking'].includes(phase) && <StopButton entrant={entrant} />}
        <KeepButton task={task} race={race} entrant={entrant} />
      </footer>
    </article>
  );
}

function EntrantLink({ entrant: { taskId, phase, loss } }: { entrant: Entrant }) {
  const t = useTranslations('race');
  const isAsking = useHasRole('member') && phase === 'asking';
  if (phase === 'waiting' || loss === 'not_needed') return null;
  return (
    <ChatLink taskId={taskId} variant={isAsking ? 'primary' : 'secondary'}>
      {isAsking ? <Hand /> : <MessageSquare />} {t(isAsking ? 'answer' : 'chat')}
    </ChatLink>
  );
}

function StopButton({ entrant: { taskId } }: { entrant: Entrant }) {
  const t = useTranslations('composer');
  const sessions = useTask(taskId).task?.sessions ?? [];
  const atWork = sessions.filter(({ state }) => isAgentBusy(state));
  const stop = useAction(() =>
    Promise.all(atWork.map(({ id: sessionId }) => api.chat.stop.mutate(keyed({ taskId, sessionId })))),
  );
  if (atWork.length === 0) return null;
  return (
    <Button icon={Square} busy={stop.busy} onClick={() => stop.run()}>
      {t('stop')}
    </Button>
  );
}
