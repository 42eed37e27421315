import clsx from 'clsx';
import { Eye, PencilLine } from 'lucide-react';
import { useFormatter, useTranslations } from 'use-intl';
import { useShallow } from 'zustand/react/shallow';
import { useRuntime } from '@/store/runtime-store';
import { toast } from '../kit/toast';
import { useMe } from '../shell/me';
import { Avatar } from './avatar';

const SHOWN_FACES = 3;

/** The others who have the task on screen; without a task, who have the project open. */
function useOthers(taskId: string | undefined, { typing = false } = {}) {
  const myId = useMe().data?.id;
  return useRuntime(
    useShallow(({ project, visits }) =>
      project.people.filter(
        ({ id }) =>
          id !== myId &&
          visits.some(
            (visit) => visit.userId === id && (!taskId || visit.taskId === taskId) && (!typing || visit.isTyping),
          ),
      ),
    ),
  );
}

function useNames() {
  const format = useFormatter();
  return (people: { name: string }[]) => ({ count: people.length, names: format.list(people.map(({ name }) => name)) });
}

export function Viewers({ taskId, className }: { taskId?: string; className?: string }) {
  const t = useTranslations('presence');
  const namesOf = useNames();
  const viewers = useOthers(taskId);
  const typists = useOthers(taskId, { typing: true });
  if (viewers.length === 0) return null;
  const isTyping = taskId !== undefined && typists.length > 0;
  const label = isTyping ? t('typing', namesOf(typists)) : t(taskId ? 'viewing' : 'here', namesOf(viewers));
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className={clsx(
        'flex shrink-0 animate-appear items-center gap-1 rounded-full bg-wash p-px pl-1.5 text-muted text-xs',
        className,
      )}
    >
      {isTyping ? <PencilLine className="size-3.5 text-accent" /> : <Eye className="size-3.5" />}
      <span className="flex -space-x-1 *:ring-1 *:ring-surface">
        {viewers.slice(0, SHOWN_FACES).map((person) => (
          <Avatar key={person.id} person={person} />
        ))}
      </span>
      {viewers.length > SHOWN_FACES && <span className="pr-1.5">+{viewers.length - SHOWN_FACES}</span>}
    </span>
  );
}

/** For a touch screen, where no pointer can rest on an initial: a tap gives the names. */
export function ViewersButton({ taskId }: { taskId: string }) {
  const t = useTranslations('presence');
  const namesOf = useNames();
  const viewers = useOthers(taskId);
  if (viewers.length === 0) return null;
  return (
    <button
      type="button"
      onClick={() => toast.info(t('viewing', namesOf(viewers)), { id: 'viewers' })}
      className="target -my-1.5 flex shrink-0 items-center"
    >
      <Viewers taskId={taskId} />
    </button>
  );
}

export function Typists({ taskId }: { taskId: string }) {
  const t = useTranslations('presence');
  const namesOf = useNames();
  const typists = useOthers(taskId, { typing: true });
  if (typists.length === 0) return null;
  return <p className="animate-appear truncate px-1 text-muted text-xs">{t('typing', namesOf(typists))}</p>;
}
