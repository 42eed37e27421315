import { and, eq } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { type Actor, type Mover, type Person, requireRole } from '@/domain/access';
import { AppError, type ErrorBody } from '@/domain/error';
import { refuseProvingTask } from '@/domain/intake';
import { phrase } from '@/domain/phrase';
import { refuseEntrant, refuseUndecidedRace } from '@/domain/race-refusals';
import { awaitsWinner } from '@/domain/race-summary';
import { isActive, type Task } from '@/domain/task';
import type {
  AddDependencyInput,
  AssignTaskInput,
  CreateTaskInput,
  EditTaskInput,
  MoveTaskInput,
  MoveTasksInput,
  RemoveDependencyInput,
  TaskCommand,
} from '@/domain/task-input';
import { completesTask } from '@/domain/workflow';
import type { Host } from '@/host/host';
import { findAgent } from '../agents/agents';
import { tasks } from '../db/schema/tasks';
import type { EventLog } from '../live/event-log';
import { commitOnce, earlierResult } from '../live/request-key';
import { lockMember } from '../team/members';
import { findStep, lockWorkflow } from '../workflows/workflows';
import type { Cleanup } from '../workspaces/cleanup';
import type { Fetcher } from '../workspaces/fetcher';
import { resolveSources } from '../workspaces/repositories';
import { sandboxPlainWorkspace } from '../workspaces/sandbox-choice';
import type { Workspaces } from '../workspaces/workspaces';
import { archiveTask, restoreUnarchived, setArchived } from './archive';
import { awaitTask } from './await-task';
import { changeTask, commitOnTask } from './change-task';
import { createTask } from './create-task';
import { deleteTask } from './delete-task';
import { addLaterDependency, removeDependency } from './dependencies';
import { refuseKeptEntrant } from './race-guards';
import { refuseUnapprovedOverride } from './required-approval';
import { publishTask, readTask, updateTask } from './task-row';
import { transition } from './transition';

const GATE_MOMENT_MS = 3000;

/** Over MCP it is the person's agent that speaks, and an agent's word is no sign-off. */
export const moverOf = (person: Person): Mover => (person.throughAgent ? { kind: 'rule' } : person);

interface TaskCommandsDeps {
  host: Host;
  root: string;
  workspaces: Workspaces;
  cleanup: Cleanup;
  clock: Clock;
  fetcher: Fetcher;
}

/** What a person can do to a task. Each command returns the task as it then stands. */
export class TaskCommands {
  constructor(
    private readonly log: EventLog,
    private readonly deps: TaskCommandsDeps,
  ) {}

  async create(actor: Actor, input: CreateTaskInput) {
    requireRole(actor, 'member');
    const { db } = this.log;
    const { host, fetcher } = this.deps;
    const { projectId } = actor;
    const request = { projectId, operation: 'task.create', input };
    // Looked up before git is asked: a retry succeeds even if the repository has moved since.
    const earlier = await earlierResult<{ taskId: string }>(db, request);
    if (earlier) return readTask(db, projectId, earlier.taskId);

    const sources = await resolveSources({ db, host, fetcher }, actor, input.repositories);
    const { taskId } = await commitOnce(this.log, request, async (tx) => ({
      taskId: await createTask(tx, { ...moverOf(actor), projectId }, input, {
        root: this.deps.root,
        sources,
        assigneeId: actor.userId,
      }),
    }));
    return readTask(db, projectId, taskId);
  }

  edit(actor: Actor, input: EditTaskInput) {
    return changeTask(this.log, actor, 'task.edit', input, async (tx, task, person) => {
      const {
        title = task.title,
        prompt = task.prompt,
        agentId = task.agentId,
        fixAttempts = task.fixAttempts,
      } = input;
      if (agentId !== task.agentId) {
        refuseProvingTask(task, phrase`has no agent`);
        refuseEntrant(task, phrase`keeps its agent`);
        refuseUndecidedRace(task);
        await findAgent(tx.db, { projectId: task.projectId, id: agentId });
      }
      await updateTask(tx, task, { title, prompt, agentId, fixAttempts });
      // The attention queue holds a copy of the title.
      tx.raise('proof_changed', { taskId: task.id });
      tx.raise('person_acted', { person, taskId: task.id, action: 'edited' });
    });
  }

  assign(actor: Actor, input: AssignTaskInput) {
    return changeTask(this.log, actor, 'task.assign', input, async (tx, task, person) => {
      const assignee = input.person === null ? null : await lockMember(tx, task.projectId, input.person);
      if (assignee?.role === 'viewer') {
        throw new AppError(
          'precondition',
          phrase`${assignee.name} is a viewer, and could not act on it. Make them a member first.`,
        );
      }
      if (task.assigneeId === (assignee?.id ?? null)) return;
      await updateTask(tx, task, { assigneeId: assignee?.id ?? null });
      const action = assignee ? 'assigned' : 'unassigned';
      tx.raise('person_acted', { person, taskId: task.id, action, subject: assignee?.name });
    });
  }

  /** If the gate has to look first, it waits a moment: most answers come at once. */
  async move(actor: Actor, input: MoveTaskInput) {
    requireRole(actor, 'member');
    const address = { projectId: actor.projectId, taskId: input.taskId };
    await this.deps.workspaces.noticeLostCheckout(address);
    await this.askForMove(actor, input);
    return awaitTask(
      { log: this.log, clock: this.deps.clock },
      address,
      GATE_MOMENT_MS,
      ({ pendingMove, proof }) => pendingMove?.reason !== 'checks' || proof.checking !== 'tree',
    );
  }

  /** Each task moves by itself, in the order given, so one that is refused does not hold up the rest. */
  async moveMany(actor: Actor, { taskIds, step, requestKey }: MoveTasksInput) {
    requireRole(actor, 'member');
    const moved: Task[] = [];
    const refused: ({ taskId: string } & ErrorBody)[] = [];
    for (const taskId of new Set(taskIds)) {
      try {
        moved.push(await this.askForMove(actor, { taskId, step, requestKey }));
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        refused.push({ taskId, ...error.toBody() });
      }
    }
    return { tasks: moved, refused };
  }

  addDependency(actor: Actor, input: AddDependencyInput) {
    return changeTask(this.log, actor, 'task.depend', input, (tx, task) => {
      publishTask(tx, task.id);
      return addLaterDependency(tx, task, input.onTaskId);
    });
  }

  removeDependency(actor: Actor, input: RemoveDependencyInput) {
    return changeTask(this.log, actor, 'task.undepend', input, (tx, task) => {
      publishTask(tx, task.id);
      return removeDependency(tx, task, input.dependencyId);
    });
  }

  mark(actor: Actor, type: 'cancel' | 'fail' | 'reopen', input: TaskCommand) {
    return changeTask(this.log, actor, `task.${type}`, input, async (tx, task, person) => {
      await transition(tx, await lockWorkflow(tx, task), task, { type }, { by: person });
    });
  }

  /** Ends the task's agents, saves its files and frees its folder, unless another task still uses that. */
  async archive(actor: Actor, input: TaskCommand) {
    const entrantWorkspaceIds = await this.listEntrantWorkspaces(actor, input);
    const { workspace } = await changeTask(this.log, actor, 'task.archive', input, (tx, task, person) => {
      if (!task.archived) tx.raise('person_acted', { person, taskId: task.id, action: 'archived' });
      return archiveTask(tx, task);
    });
    for (const id of [workspace.id, ...entrantWorkspaceIds]) await this.deps.cleanup.settle(id);
    return readTask(this.log.db, actor.projectId, input.taskId);
  }

  async unarchive(actor: Actor, input: TaskCommand) {
    requireRole(actor, 'member');
    const { workspace } = await changeTask(this.log, actor, 'task.unarchive', input, async (tx, task, person) => {
      if (!task.archived) return;
      await refuseKeptEntrant(tx.db, task);
      await setArchived(tx, task, false);
      // A workspace with checkouts gets its sandbox later, when those are made anew.
      await sandboxPlainWorkspace(tx, task.workspaceId);
      tx.raise('person_acted', { person, taskId: task.id, action: 'unarchived' });
    });
    await this.deps.cleanup.settle(workspace.id);
    await restoreUnarchived(this.deps.workspaces, actor, input.taskId);
    return readTask(this.log.db, actor.projectId, input.taskId);
  }

  /** Removes the task with its chats, and its folder unless another task uses that. The branch stays. */
  async delete(actor: Actor, input: TaskCommand) {
    const entrantWorkspaceIds = await this.listEntrantWorkspaces(actor, input);
    const deleted = await commitOnTask(this.log, actor, 'task.delete', input, (tx, task) => {
      refuseEntrant(task, phrase`is deleted only with its race`);
      return deleteTask(tx, task);
    });
    for (const id of [deleted.workspace.id, ...entrantWorkspaceIds]) await this.deps.cleanup.settle(id);
    return deleted;
  }

  /** A race's entrants are archived and deleted with it, so its reply waits for their folders too. */
  private async listEntrantWorkspaces({ projectId }: Actor, { taskId }: TaskCommand) {
    const isEntrant = and(eq(tasks.projectId, projectId), eq(tasks.entrantOfId, taskId));
    return (await this.log.db.select({ id: tasks.workspaceId }).from(tasks).where(isEntrant)).map(({ id }) => id);
  }

  private askForMove(actor: Actor, input: MoveTaskInput) {
    return changeTask(this.log, actor, 'task.move', input, async (tx, task, person) => {
      const workflow = await lockWorkflow(tx, task);
      const step = findStep(workflow, input.step);
      refuseEntrant(task, phrase`stays in its step`);
      if (awaitsWinner(task) && completesTask(workflow, step))
        throw new AppError('precondition', phrase`This race has no winner yet. Keep one of its entrants first.`);
      if (input.override && isActive(task.state) && completesTask(workflow, step))
        await refuseUnapprovedOverride(tx.db, task);
      await transition(tx, workflow, task, { type: 'move', step }, { by: moverOf(person), override: input.override });
    });
  }
}
