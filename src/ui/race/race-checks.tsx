import { Play } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Race } from '@/domain/race';
import { awaitsPick } from '@/domain/race-summary';
import { isActive, type Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { useAction } from '../kit/use-action';
import { AddCheck, CheckActions, type SaveCheck } from '../proof/check-actions';
import { checkSubject } from '../proof/check-subject';
import { useLiveQuery } from '../runs/use-live-query';
import { useHasRole } from '../shell/me';
import { RaceSection } from './race-section';
import { canBeKept } from './standings';

const saveCheckOf =
  (taskId: string): SaveCheck =>
  async (input) =>
    rememberTasks([await api.proof.saveTaskCheck.mutate(keyed({ taskId, ...input }))]);

/** For a race that ended without checks. Nothing else would judge its entrants, so the new check runs at once. */
export function AddRaceCheck({ task: { id: taskId } }: { task: Task }) {
  const save: SaveCheck = async (input) => {
    await saveCheckOf(taskId)(input);
    if (input.check.kind !== 'external') rememberTasks([await api.proof.run.mutate(keyed({ taskId }))]);
  };
  return <AddCheck onSave={save} />;
}

/** The checks that every entrant is held to. */
export function RaceChecks({ task, race }: { task: Task; race: Race }) {
  const t = useTranslations();
  const taskId = task.id;
  const mayAct = useHasRole('member') && !task.archived && isActive(task.state);
  const receipt = useLiveQuery(['race checks', taskId, task.revision], () => api.proof.receipt.query({ taskId }));
  const checks = receipt.data?.checks.map(({ check }) => check) ?? [];
  const run = useAction(async () => rememberTasks([await api.proof.run.mutate(keyed({ taskId }))]));
  const mayRun = checks.some(({ kind }) => kind !== 'external') && race.entrants.some(canBeKept);
  const save = saveCheckOf(taskId);
  return (
    <RaceSection title={t('checks.title')} hint={t(task.proof.checks > 0 ? 'race.checksHint' : 'race.noChecks')}>
      <ErrorNote error={receipt.error} />
      {checks.length > 0 && (
        <ul className="divide-y rounded-xl border bg-raised shadow-card">
          {checks.map((check) => (
            <li key={check.id} className="flex min-h-11 items-center gap-2 py-1 pr-1.5 pl-3.5">
              <p className="wrap-anywhere flex-1">
                <span className="mr-2 font-medium">{check.name}</span>
                {checkSubject(check) !== check.name && (
                  <code className="text-muted text-xs">{checkSubject(check)}</code>
                )}
              </p>
              {mayAct && !check.repositoryId && <CheckActions check={check} onSave={save} />}
            </li>
          ))}
        </ul>
      )}
      {mayAct && (
        <div className="flex flex-wrap gap-2">
          <AddCheck onSave={save} />
          {mayRun && (
            <Button icon={Play} busy={run.busy} disabled={!awaitsPick(task)} onClick={() => run.run()}>
              {t('race.runChecks')}
            </Button>
          )}
        </div>
      )}
    </RaceSection>
  );
}
