import { useTranslations } from 'use-intl';
import type { Attempt } from '@/domain/control';
import { firstLine } from '@/domain/first-line';
import { isActive, type Task } from '@/domain/task';
import { TimeAgo } from '../kit/time-ago';
import { ApprovalLine } from './approval-line';
import { AttemptActions } from './attempt-actions';
import { AttemptDetails } from './attempt-details';
import { AttemptStatus } from './attempt-status';
import { AttemptTerms } from './attempt-terms';
import { Budgets } from './budgets';

/** `isNewest`: no later attempt exists under the same contract. */
export function AttemptCard({ attempt, task, isNewest }: { attempt: Attempt; task: Task; isNewest: boolean }) {
  const t = useTranslations('contracts');
  const { number, objective, ending, exhausted, exitCode, plannedAt, startedAt, endedAt } = attempt;
  const explainsEnding = ending !== null && ending !== 'succeeded' && ending !== 'cancelled';
  return (
    <li
      aria-label={t('attempt', { number, objective: firstLine(objective) })}
      className="rounded-xl border bg-raised shadow-card"
    >
      <div className="flex flex-col gap-2.5 p-3">
        <header className="flex items-center gap-2">
          <h3 className="truncate font-medium">{attempt.agent.name}</h3>
          <AttemptStatus attempt={attempt} />
          <TimeAgo at={endedAt ?? startedAt ?? plannedAt} className="ml-auto shrink-0 text-muted text-xs" />
        </header>
        <AttemptTerms attempt={attempt} />
        {explainsEnding && (
          <p className="text-bad text-xs">
            {exhausted ? t('exhausted', { budget: t(`budget.${exhausted}`).toLowerCase() }) : t(`ending.${ending}`)}{' '}
            {exitCode ? t('exitCode', { code: exitCode }) : null}
          </p>
        )}
        {(startedAt || !ending) && <Budgets attempt={attempt} />}
        <ApprovalLine attempt={attempt} />
        <AttemptActions attempt={attempt} canRetry={isNewest && isActive(task.state) && !task.archived} />
      </div>
      <AttemptDetails attempt={attempt} revision={task.revision} showsOutput={isNewest} />
    </li>
  );
}
