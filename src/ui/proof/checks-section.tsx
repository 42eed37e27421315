import { useTranslations } from 'use-intl';
import type { CheckStanding } from '@/domain/assessment';
import type { Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { useSlotWait } from '../capacity/use-slot-wait';
import { ActionSelect } from '../kit/action-select';
import { Section } from '../kit/section';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { AddCheck, CheckActions, type SaveCheck } from './check-actions';
import { CheckRow } from './check-row';
import { FixAttemptsOptions } from './fix-attempts-select';
import { useLiveOutput } from './use-live-output';

export function ChecksSection({ task, checks, mayAct }: { task: Task; checks: CheckStanding[]; mayAct: boolean }) {
  const t = useTranslations('checks');
  const taskId = task.id;
  const live = useLiveOutput(task);
  const runningId = task.proof.checking === 'tree' ? task.proof.runningCheckId : null;
  const wait = useSlotWait((work) => work.taskId === taskId && ['check', 'baseline'].includes(work.purpose));
  const save: SaveCheck = async (input) =>
    rememberTasks([await api.proof.saveTaskCheck.mutate(keyed({ taskId, ...input }))]);
  const setAttempts = useAction(async (fixAttempts: number) => {
    rememberTasks([await api.tasks.edit.mutate(keyed({ taskId, fixAttempts }))]);
    toast.success(t('fixSaved'));
  });
  return (
    <Section title={t('title')}>
      {wait && (
        <p role="status" className="mb-2 text-muted">
          {wait}
        </p>
      )}
      {checks.length === 0 ? (
        <p className="text-muted">{t('empty')}</p>
      ) : (
        <ul className="divide-y overflow-hidden rounded-xl border bg-raised shadow-card">
          {checks.map((standing) => {
            const { check } = standing;
            return (
              <CheckRow
                key={check.id}
                taskId={taskId}
                standing={standing}
                live={check.id === runningId ? live : null}
                actions={mayAct && !check.repositoryId && <CheckActions check={check} onSave={save} />}
              />
            );
          })}
        </ul>
      )}
      <div className="mt-2.5 flex flex-wrap items-center justify-between gap-x-3 gap-y-1 empty:hidden">
        {mayAct && <AddCheck onSave={save} />}
        {checks.length > 0 && (
          <div className="flex min-w-0 items-center text-xs">
            <span aria-hidden className="shrink-0 text-muted">
              {t('fixAttempts')}
            </span>
            <ActionSelect
              quiet
              aria-label={t('fixAttempts')}
              disabled={!mayAct}
              busy={setAttempts.busy}
              value={String(setAttempts.args?.[0] ?? task.fixAttempts)}
              onChoose={(count) => setAttempts.run(Number(count))}
              className="[&_select]:text-ink"
            >
              <FixAttemptsOptions />
            </ActionSelect>
          </div>
        )}
      </div>
    </Section>
  );
}
