import type { AgentActor } from '@/domain/access';
import { AppError } from '@/domain/error';
import { unskippableStep } from '@/domain/step-rules';
import { holdText, isWaiting } from '@/domain/task';
import { type Step, startsAgent, type Workflow } from '@/domain/workflow';
import type { Tx } from '../live/event-log';
import { requireSession } from '../sessions/chat';
import { worksOnStep } from '../sessions/step-triggers';
import { agentWorksOn } from '../tasks/gate';
import { refuseArchived, type TaskRow, updateTask } from '../tasks/task-row';
import { moveByRule, moveForAgent, unblockTask } from '../tasks/transition';
import { findStep } from '../workflows/workflows';
import { addClaim } from './agent-records';

export interface MoveAnswer {
  disposition: 'applied' | 'deferred' | 'held';
  reason: string;
}

interface AgentMove {
  workflow: Workflow;
  step: Step;
  handoff: string;
}

/** An agent's move of its own task or a subtask, to a step that does not complete it. The caller holds the task's lock. */
export async function askForMove(
  tx: Tx,
  agent: AgentActor,
  task: TaskRow,
  { workflow, step, handoff }: AgentMove,
): Promise<MoveAnswer> {
  refuseArchived(task);
  if (task.stepId === step.id) {
    await updateTask(tx, task, { requestedMove: null });
    return { disposition: 'applied', reason: `The task is in "${step.name}" already.` };
  }
  if (task.queuedBy?.by.kind === 'person') {
    throw new AppError('precondition', 'A person has asked for another move, which is under way. End your turn.');
  }
  // On record too, since the step may start no agent, or a person may have to make the move.
  if (handoff) await addClaim(tx, task, agent, { kind: 'comment', text: handoff });
  const cause = { by: agent, handoff };

  if (task.id !== agent.taskId) {
    const hasWorkHere =
      startsAgent(findStep(workflow, task.stepId)) && (isWaiting(task) || (await agentWorksOn(tx.db, task.id)));
    if (hasWorkHere) await moveByRule(tx, workflow, task, { step, waitsForPerson: true }, cause);
    else await moveForAgent(tx, workflow, task, step, cause);
    if (task.pendingMove?.stepId === step.id) return { disposition: 'held', reason: holdText[task.pendingMove.reason] };
    return { disposition: 'applied', reason: `The task has moved to "${step.name}".` };
  }

  // Moving now could hand the task to another agent, and so cut this one off in the middle of its turn.
  const session = await requireSession(tx.db, agent.projectId, agent);
  if (session.state !== 'running' || !worksOnStep({ tx, task, session })) {
    throw new AppError('precondition', 'This turn does not drive the task’s current step, so it cannot move the task.');
  }
  await unblockTask(tx, task);
  await updateTask(tx, task, { requestedMove: { stepId: step.id, cause } });
  const duty = unskippableStep(workflow, task, step);
  if (duty) {
    const reason = `"${duty.name}" has work or an approval that you cannot pass over. End your turn, and a person decides.`;
    return { disposition: 'held', reason };
  }
  return { disposition: 'deferred', reason: `The task moves to "${step.name}" when your turn ends. End it now.` };
}
