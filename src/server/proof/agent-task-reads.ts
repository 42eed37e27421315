// What an agent's tools read of tasks.
import { and, eq } from 'drizzle-orm';
import type { AgentActor } from '@/domain/access';
import { subjectOf } from '@/domain/check';
import { describeFinding, ofKind } from '@/domain/evidence';
import { limits } from '@/domain/limits';
import type { Task } from '@/domain/task';
import { completesTask } from '@/domain/workflow';
import type { Db } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { assessTask } from '../evidence/evidence';
import { readPlan } from '../tasks/plans';
import { findTaskRow, hasOwnCard, readTask } from '../tasks/task-row';
import { readTaskPage, readTasks } from '../tasks/task-view';
import { findWorkflow } from '../workflows/workflows';
import { refuseOthersEntrant } from './agent-permissions';

/** How many sections, and how many comments, an agent is shown of a task. */
const RECALLED = 20;

export const brief = ({ id, title, state, step, outcome, parentId }: Task) => ({
  id,
  title,
  state,
  step,
  outcome,
  parentId,
});

export async function listStepsForAgent(db: Db, { projectId, taskId }: AgentActor, reference: string | undefined) {
  const { workflowId } = await findTaskRow(db, projectId, taskId);
  const workflow = await findWorkflow(db, projectId, reference ?? workflowId);
  const steps = workflow.steps.map((step, position) => ({
    id: step.id,
    name: step.name,
    position,
    completes_task: completesTask(workflow, step),
  }));
  return { workflow_id: workflow.id, steps };
}

export async function readPlanForAgent(db: Db, agent: AgentActor, taskId = agent.taskId) {
  const task = refuseOthersEntrant(agent, await findTaskRow(db, agent.projectId, taskId));
  return { plan: await readPlan(db, task.id) };
}

export async function readTaskForAgent(db: Db, agent: AgentActor, taskId: string) {
  const { projectId } = agent;
  const row = refuseOthersEntrant(agent, await findTaskRow(db, projectId, taskId));
  const { checks, findings, evidence } = await assessTask(db, row);
  const subtasks = await readTasks(db, and(eq(tasks.parentId, taskId), hasOwnCard), {
    offset: 0,
    limit: limits.taskPage,
  });
  return {
    ...brief(await readTask(db, projectId, taskId)),
    description: row.prompt,
    blocker: row.blocker,
    checks: checks.map(({ check, status }) => ({ name: check.name, subject: subjectOf(check), status })),
    findings: findings.map(describeFinding),
    progress: ofKind(evidence, 'section')
      .slice(-RECALLED)
      .map(({ status, summary, files, blocker, nextStep, by, at }) => ({
        status,
        summary,
        files,
        blocker,
        nextStep,
        by: by?.name,
        at,
      })),
    comments: ofKind(evidence, 'comment')
      .slice(-RECALLED)
      .map(({ text, by, at }) => ({ text, by: by?.name, at })),
    subtasks: subtasks.map(brief),
  };
}

export async function listTasksForAgent(db: Db, { projectId }: AgentActor, offset: number) {
  const isListed = and(eq(tasks.projectId, projectId), eq(tasks.archived, false), hasOwnCard);
  const { items, next } = await readTaskPage(db, isListed, { offset, limit: limits.taskPage });
  return { items: items.map(brief), next };
}
