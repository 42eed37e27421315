import { budgetText } from '@/domain/budget';
import { type Attempt, describeEnding } from '@/domain/control';
import { columns } from './output';

/** Adds the attempt's ids again, named like the flags that take them, for scripts that read the JSON. */
export const withIds = (attempt: Attempt) => ({
  ...attempt,
  attempt_id: attempt.id,
  contract_id: attempt.contractId,
  task_id: attempt.taskId,
  approval_id: attempt.approval?.id ?? null,
});

function nextCommand({ id, stage, approvalState, ending }: Attempt) {
  if (stage === 'ended') return ending === 'succeeded' ? null : `retry ${id}`;
  if (stage !== 'planned') return null;
  if (approvalState === 'needed') return `request-approval ${id}`;
  if (approvalState === 'requested') return `decide-approval ${id} approve|reject`;
  return `${approvalState === 'rejected' ? 'retry' : 'launch'} ${id}`;
}

export function describeAttempt(attempt: Attempt) {
  const { id, number, taskId, agent, mode, execution, control, approval, ending, exhausted, exitCode } = attempt;
  const next = nextCommand(attempt);
  const exit = exitCode === null ? '' : ` Exit code ${exitCode}.`;
  return columns([
    ['Attempt', `${id} (number ${number}, revision ${attempt.revision})`],
    ['Task', taskId],
    ['Agent', `${agent.name}, revision ${agent.revision}, ${mode}`],
    ['State', `${execution}, ${control}`],
    ...(approval ? [['Approval', `${approval.id}: ${approval.status}, valid until ${approval.expiresAt}`]] : []),
    ...attempt.budgets.map(({ name, spent, limit, status }) => [
      budgetText[name],
      `${spent ?? '–'} of ${limit}${name === 'wallClockSeconds' ? ' s' : ''}, ${status.replace('_', ' ')}`,
    ]),
    ...(ending ? [['Ending', describeEnding(ending, exhausted) + exit]] : []),
    ...(next ? [['Next', `taskproof control ${next}`]] : []),
  ]);
}

export function describeStatus(status: {
  workspaces: { id: string }[];
  agents: { id: string }[];
  attempts: Attempt[];
  next: number | null;
}) {
  const ids = (items: { id: string }[]) => items.map(({ id }) => id).join(', ') || 'none';
  const rows = status.attempts.map(({ id, execution, control, ending, agent, taskTitle }) => [
    id,
    execution,
    control,
    ending ?? '',
    agent.id,
    taskTitle,
  ]);
  const table = columns([['ATTEMPT', 'EXECUTION', 'CONTROL', 'ENDING', 'AGENT', 'TASK'], ...rows]);
  const attempts = rows.length > 0 ? table : 'No attempts. Plan one with "taskproof control plan".';
  const more = status.next === null ? '' : `\nThere are older ones: --offset ${status.next}`;
  return `Workspaces: ${ids(status.workspaces)}\nCommands: ${ids(status.agents)}\n\n${attempts}${more}`;
}
