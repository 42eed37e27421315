import type { AgentActor } from '@/domain/access';
import { kandevMoveInput, kandevPlanInput, kandevStepsInput, kandevTaskReference } from '@/domain/kandev-tool-input';
import { listStepsForAgent, readPlanForAgent } from '../../proof/agent-task-reads';
import type { Services } from '../../services';
import { alias, tool } from './tool';

/** The tools that the prompts of Kandev's workflows tell an agent to call, under Kandev's names. */
export function kandevTools({ agentTasks, db }: Services, agent: AgentActor) {
  const savePlan = tool(
    'create_task_plan_kandev',
    'Save the task’s plan, for people to read and for later steps to follow. It replaces an earlier plan.',
    kandevPlanInput,
    ({ task_id, ...plan }) => agentTasks.writePlan(agent, plan, task_id),
  );
  return [
    tool(
      'move_task_kandev',
      'Move your task or a subtask to another step, if your instructions say to. Your own task moves when your turn ends. The last step completes a task only if Taskproof’s checks pass.',
      kandevMoveInput,
      (input) => agentTasks.move(agent, input),
    ),
    tool('list_workflow_steps_kandev', 'The steps of a workflow, in order.', kandevStepsInput, ({ workflow_id }) =>
      listStepsForAgent(db, agent, workflow_id),
    ),
    savePlan,
    alias('update_task_plan_kandev', 'Replace the task’s plan with a new version of all of it.', savePlan),
    tool('get_task_plan_kandev', 'The task’s saved plan, or null.', kandevTaskReference, ({ task_id }) =>
      readPlanForAgent(db, agent, task_id),
    ),
    tool('delete_task_plan_kandev', 'Delete the task’s plan.', kandevTaskReference, ({ task_id }) =>
      agentTasks.writePlan(agent, null, task_id),
    ),
  ];
}
