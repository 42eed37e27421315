import { and, eq } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import type { AgentActor } from '@/domain/access';
import { type MessageTaskInput, noteInput, type TaskToolInput } from '@/domain/agent-tool-input';
import { AppError } from '@/domain/error';
import type { KandevMoveInput } from '@/domain/kandev-tool-input';
import { limits } from '@/domain/limits';
import { unskippableStep } from '@/domain/step-rules';
import { createTaskInput } from '@/domain/task-input';
import { completesTask, completingStep } from '@/domain/workflow';
import { tasks } from '../db/schema/tasks';
import type { EventLog, Tx } from '../live/event-log';
import { requireSession } from '../sessions/chat';
import { deliver } from '../sessions/deliver';
import { awaitTask, TOOL_WAIT_MS } from '../tasks/await-task';
import { createTask } from '../tasks/create-task';
import { deletePlan, type PlanText, savePlan } from '../tasks/plans';
import { isApprovalMissing } from '../tasks/required-approval';
import {
  findTaskRow,
  hasOwnCard,
  lockTask,
  readTask,
  refuseArchived,
  type TaskRow,
  updateTask,
} from '../tasks/task-row';
import { blockTask, transition } from '../tasks/transition';
import { findStep, findWorkflow, lockWorkflow } from '../workflows/workflows';
import { askForMove } from './agent-move';
import { lockToChange, refuseDelegation, refuseOthersEntrant, refuseWhilePlanning } from './agent-permissions';
import { addClaim } from './agent-records';
import { brief, listTasksForAgent, readTaskForAgent } from './agent-task-reads';
import { completionAnswer } from './completion-answer';
import { describeFailures } from './fixes';

function needed(value: string | undefined, field: string) {
  if (value === undefined) throw new AppError('validation', `${field}: this action needs it.`);
  return value;
}

/** What an agent's tools do to tasks. */
export class AgentTasks {
  constructor(private readonly deps: { log: EventLog; clock: Clock; root: string }) {}

  async act(agent: AgentActor, { action, taskId = agent.taskId, title, text, offset }: TaskToolInput) {
    const note = () => noteInput.parse({ text: needed(text, 'text') }).text;
    switch (action) {
      case 'read':
        return readTaskForAgent(this.deps.log.db, agent, taskId);
      case 'list':
        return listTasksForAgent(this.deps.log.db, agent, offset);
      case 'create_subtask':
        return this.createSubtask(agent, needed(title, 'title'), needed(text, 'text'));
      case 'comment':
        return this.change(agent, taskId, (tx, task) => addClaim(tx, task, agent, { kind: 'comment', text: note() }), {
          steers: false,
        });
      case 'complete':
        return this.complete(agent, taskId, text === undefined ? '' : note());
      case 'block':
        return this.change(agent, taskId, async (tx, task) => {
          await addClaim(tx, task, agent, {
            kind: 'section',
            status: 'blocked',
            summary: note(),
            blocker: note(),
            files: [],
            nextStep: null,
          });
          await blockTask(tx, task, note());
        });
      case 'close':
        return this.change(agent, taskId, async (tx, task) => {
          await addClaim(tx, task, agent, { kind: 'closure', text: note() });
          await transition(tx, await lockWorkflow(tx, task), task, { type: 'cancel' }, { by: agent });
        });
    }
  }

  message(agent: AgentActor, { taskId, text }: MessageTaskInput) {
    const { projectId } = agent;
    if (taskId === agent.taskId) throw new AppError('validation', 'taskId: that is your own task.');
    return this.deps.log.commit(async (tx) => {
      await refuseDelegation(tx, agent);
      const task = refuseOthersEntrant(agent, await lockTask(tx, projectId, taskId));
      refuseArchived(task);
      if (task.agentMessages >= limits.agentMessages) {
        throw new AppError(
          'precondition',
          `That task has had ${limits.agentMessages} messages from agents in a row. It takes more once a person has written to it.`,
        );
      }
      await updateTask(tx, task, { agentMessages: task.agentMessages + 1 });
      const { agentName } = await requireSession(tx.db, projectId, agent);
      const from = `From the agent of task ${agent.taskId}, not from a person:\n\n${text}`;
      const { messageId } = await deliver(tx, task, {}, { text: from, author: `${agentName} (agent)` });
      return { taskId, messageId };
    });
  }

  /** A move to the completing step is a `complete`, and gets the gate's verdict. */
  async move(agent: AgentActor, input: KandevMoveInput) {
    const { db } = this.deps.log;
    const { projectId } = agent;
    const taskId = input.task_id ?? agent.taskId;
    const handoff = [input.prompt, input.entry_options?.instructions].filter(Boolean).join('\n\n').trim();
    const { workflowId } = await findTaskRow(db, projectId, taskId);
    const named = await findWorkflow(db, projectId, input.workflow_id ?? workflowId);
    if (named.id !== workflowId) {
      throw new AppError('precondition', 'A task stays in its own workflow. Leave workflow_id out.');
    }
    const target = findStep(named, input.workflow_step_id);
    if (completesTask(named, target)) return this.complete(agent, taskId, handoff);

    const answer = await this.commitChange(agent, taskId, async (tx, task) => {
      await refuseDelegation(tx, agent);
      const workflow = await lockWorkflow(tx, task);
      return askForMove(tx, agent, task, { workflow, step: findStep(workflow, target.id), handoff });
    });
    return { ...answer, task: brief(await readTask(db, projectId, taskId)) };
  }

  /** Null deletes the plan. */
  async writePlan(agent: AgentActor, plan: PlanText | null, taskId = agent.taskId) {
    const write = async (tx: Tx, task: TaskRow) => {
      refuseArchived(task);
      if (!plan) return deletePlan(tx, task);
      const { agentName } = await requireSession(tx.db, agent.projectId, agent);
      await savePlan(tx, task, plan, agentName);
    };
    await this.commitChange(agent, taskId, write, { steers: false });
    return { next: plan ? 'Saved. People can read it under the task’s Details.' : 'The task has no plan now.' };
  }

  /** Each subtask starts an agent, so their number and depth are bounded. A repeat returns the first. */
  private async createSubtask(agent: AgentActor, title: string, prompt: string) {
    const { log, root } = this.deps;
    const { projectId, taskId: parentId } = agent;
    const id = await log.commit(async (tx) => {
      await refuseDelegation(tx, agent);
      const parent = await lockTask(tx, projectId, parentId);
      const siblings = await tx.db
        .select()
        .from(tasks)
        .where(and(eq(tasks.parentId, parentId), hasOwnCard));
      const same = siblings.find((task) => task.title === title && task.prompt === prompt);
      if (same) return same.id;
      const grandparent = parent.parentId ? await findTaskRow(tx.db, projectId, parent.parentId) : null;
      if (grandparent?.parentId || siblings.length >= limits.subtasksByAgent) {
        throw new AppError(
          'precondition',
          `An agent can make ${limits.subtasksByAgent} subtasks, two levels deep. Do the rest yourself, or ask a person.`,
        );
      }
      const input = createTaskInput.parse({
        title,
        prompt,
        agentId: parent.agentId,
        parentId,
        fromTaskId: parentId,
        fixAttempts: parent.fixAttempts,
      });
      return createTask(tx, agent, input, { root, sources: [] });
    });
    return brief(await readTask(log.db, projectId, id));
  }

  private async complete(agent: AgentActor, taskId: string, summary: string) {
    const { projectId } = agent;
    await this.change(agent, taskId, async (tx, task) => {
      refuseWhilePlanning(await requireSession(tx.db, projectId, agent));
      if (task.entrantOfId) return addClaim(tx, task, agent, { kind: 'completion_claim', text: summary });
      const workflow = await lockWorkflow(tx, task);
      const step = completingStep(workflow);
      if (!step)
        throw new AppError(
          'precondition',
          'No step of this task’s workflow completes it. End your turn, and a person will go on.',
        );
      const unmet = unskippableStep(workflow, task, step);
      if (unmet)
        throw new AppError(
          'precondition',
          `The step "${unmet.name}" has work or an approval that cannot be passed over. End your turn, and the workflow goes on.`,
        );
      await addClaim(tx, task, agent, { kind: 'completion_claim', text: summary });
      await transition(tx, workflow, task, { type: 'move', step }, { by: agent });
    });
    const task = await awaitTask(
      this.deps,
      { projectId, taskId },
      TOOL_WAIT_MS,
      ({ proof }) => proof.checking !== 'tree',
    );
    const { db } = this.deps.log;
    const row = await findTaskRow(db, projectId, taskId);
    const needsApproval = await isApprovalMissing(db, row);
    return { ...completionAnswer(task, await describeFailures(db, row), needsApproval), task: brief(task) };
  }

  private async change(
    agent: AgentActor,
    taskId: string,
    work: (tx: Tx, task: TaskRow) => Promise<unknown>,
    options?: { steers: boolean },
  ) {
    await this.commitChange(agent, taskId, work, options);
    return brief(await readTask(this.deps.log.db, agent.projectId, taskId));
  }

  private commitChange<Result>(
    agent: AgentActor,
    taskId: string,
    work: (tx: Tx, task: TaskRow) => Promise<Result>,
    { steers = true } = {},
  ) {
    return this.deps.log.commit(async (tx) => work(tx, await lockToChange(tx, agent, taskId, { steers })));
  }
}
