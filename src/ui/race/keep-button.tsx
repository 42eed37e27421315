import { ArrowLeftRight, Check, TriangleAlert } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useFormatter, useTranslations } from 'use-intl';
import { type Entrant, hasEnded, type Race } from '@/domain/race';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useHasRole } from '../shell/me';
import { showPanel } from '../task/shown-panel';
import { canBeKept, leadersOf, winnerOf } from './standings';

interface KeepProps {
  task: Task;
  race: Race;
  entrant: Entrant;
}

/** What a person should know before they keep this entrant. With nothing to say, it is kept at once. */
function useConcerns({ task, race, entrant }: KeepProps) {
  const t = useTranslations('race.concern');
  const doubts = useTranslations('race.doubt');
  const format = useFormatter();
  const namesOf = (entrants: Entrant[]) => format.list(entrants.map(({ label }) => label));
  const earlier = winnerOf(race);
  const ahead = race.entrants.filter(({ rank }) => rank === 1 && entrant.rank !== 1);
  const unfinished = race.entrants.filter((other) => !hasEnded(other));
  const findings = entrant.findings.length;
  return [
    earlier && t('replaces', { label: earlier.label }),
    earlier && task.state === 'completed' && t('reopens'),
    earlier && t('mergeStays'),
    findings > 0 && t('findings', { findings }),
    findings === 0 && !entrant.isVerified && t('unverified'),
    race.doubt && entrant.rank === 1 && doubts(race.doubt),
    ahead.length > 0 && t('behind', { names: namesOf(ahead) }),
    unfinished.length > 0 && t('stops', { names: namesOf(unfinished) }),
    race.status === 'examining' && t('examining'),
  ].filter((concern) => typeof concern === 'string');
}

function useKeep({ task: { id: taskId }, entrant: { id: entrantId, label } }: KeepProps) {
  const t = useTranslations('race');
  const router = useRouter();
  return async (replaces: string | null) => {
    await api.races.pick.mutate(keyed({ taskId, entrantId, replaces }));
    // The reply can arrive before the live update, and the task's page must know that it has a chat now.
    rememberTasks([await api.tasks.get.query({ taskId })]);
    toast.success(t('keptToast', { label }));
    if (location.pathname !== `/tasks/${taskId}`) return;
    showPanel(taskId, 'chat');
    router.push(`/tasks/${taskId}`);
  };
}

/** Makes an entrant's work the task's. `isOutsideCard` is for the leader, which the label then names as such. */
export function KeepButton({ isOutsideCard = false, ...props }: KeepProps & { isOutsideCard?: boolean }) {
  const t = useTranslations('race');
  const { task, race, entrant } = props;
  const { label } = entrant;
  const concerns = useConcerns(props);
  const keep = useKeep(props);
  const keepAtOnce = useAction(keep);
  // The winner when the question was put. If a colleague keeps another meanwhile, the server refuses.
  const [asked, setAsked] = useState<{ replaces: string | null } | null>(null);
  const hasStopped = task.archived || task.state === 'cancelled' || task.state === 'failed';
  if (!useHasRole('member') || hasStopped || !canBeKept(entrant) || race.winner === entrant.id) return null;

  const replaces = race.winner;
  const ownLabel = replaces ? t('takeInstead') : t('keep');
  return (
    <>
      <Button
        key={`${entrant.id} ${replaces}`}
        variant={leadersOf(race).includes(entrant) ? 'primary' : 'secondary'}
        icon={replaces ? ArrowLeftRight : Check}
        busy={keepAtOnce.busy}
        onClick={() => (concerns.length > 0 ? setAsked({ replaces }) : keepAtOnce.run(replaces))}
      >
        {isOutsideCard ? t('keepLeader') : ownLabel}
      </Button>
      {asked && (
        <ConfirmDialog
          danger={false}
          title={t(asked.replaces ? 'takeTitle' : 'keepTitle', { label })}
          description={t('keepHint')}
          submitLabel={t(asked.replaces ? 'takeAction' : 'keepAction')}
          onConfirm={() => keep(asked.replaces)}
          onClose={() => setAsked(null)}
        >
          <ul className="flex flex-col gap-2">
            {concerns.map((concern) => (
              <li key={concern} className="wrap-anywhere flex gap-2.5">
                <TriangleAlert className="mt-0.5 pointer-coarse:mt-1 text-warn" /> {concern}
              </li>
            ))}
          </ul>
        </ConfirmDialog>
      )}
    </>
  );
}
