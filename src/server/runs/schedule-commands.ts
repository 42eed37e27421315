import { isAbsolute, relative } from 'node:path';
import { and, eq } from 'drizzle-orm';
import { digest } from '@/common/secret';
import { type Actor, type Person, requireRole } from '@/domain/access';
import { codeWord } from '@/domain/code-words';
import { AppError, atField, fieldError, phraseOf } from '@/domain/error';
import { joinPhrases, type Phrase, phrase } from '@/domain/phrase';
import { followsSchedule, type RunPlan } from '@/domain/run';
import type { CreateScheduleInput, EditScheduleInput, UpdateScheduleInput } from '@/domain/run-input';
import { isActive } from '@/domain/task';
import { createTaskInput } from '@/domain/task-input';
import type { Host, Repositories } from '@/host/host';
import type { Db } from '../db/database';
import { schedules } from '../db/schema/runs';
import { workspaces } from '../db/schema/workspaces';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import { createTask } from '../tasks/create-task';
import { transition } from '../tasks/transition';
import { lockProject } from '../team/projects';
import { lockWorkflow } from '../workflows/workflows';
import { listRepositories } from '../workspaces/repositories';
import type { RunSettings } from './coordination';
import { editSchedule } from './edit-schedule';
import { fireDueSlot } from './fire-slot';
import { findUnreconciledId } from './run-row';
import { refuseEarlyExpiry, refuseTooManySchedules, refuseUnknownExecutors } from './schedule-refusals';
import {
  hasSlotsLeft,
  lockScheduled,
  noSuchSchedule,
  type Scheduled,
  scheduleView,
  updateSchedule,
} from './schedule-row';
import { firstSlot, slotAfter } from './slots';

/** Creating and editing a scheduled task, and pausing, resuming or cancelling its future slots. */
export class ScheduleCommands {
  constructor(private readonly deps: RunSettings & { log: EventLog; host: Host; root: string }) {}

  async create(actor: Actor, input: CreateScheduleInput) {
    requireRole(actor, 'member');
    const { log, host, root, runLimits } = this.deps;
    const { projectId } = actor;
    const {
      requestKey,
      name: title,
      prompt,
      schedule,
      expiresAt: expiry,
      workspace: _,
      coordinator = null,
      ...rest
    } = input;
    const workspace = await admitWorkspace(log.db, host, actor, input.workspace);
    const plan: RunPlan = { ...rest, coordinator };
    const sorted = plan.nodes.map((node) => ({ ...node, dependsOn: node.dependsOn.toSorted() }));
    const inputHash = digest(JSON.stringify([title, prompt, schedule, expiry, { ...plan, nodes: sorted }]));
    const source = plan.inPlace ? null : await sourceOf(host.repositories, workspace);
    if (source) await refuseAgentsRepository(log.db, projectId, source.root);
    else if ((await readSandboxSettings(log.db, projectId)).isOn) await host.checkSandboxInPlace(workspace);

    return log.commit(async (tx) => {
      await lockProject(tx, projectId);
      const sameKey = and(
        eq(schedules.projectId, projectId),
        eq(schedules.workspace, workspace),
        eq(schedules.requestKey, requestKey),
      );
      const [earlier] = await tx.db.select().from(schedules).where(sameKey);
      if (earlier && earlier.inputHash !== inputHash) {
        throw fieldError(
          'requestKey',
          phrase`${requestKey} was already used in this workspace with different input. Use a new key.`,
          'conflict',
        );
      }
      if (earlier) return viewOf(await requireScheduled(tx, projectId, earlier.taskId));

      const nextAt = firstSlot(schedule, tx.now);
      const expiresAt = expiry ? new Date(expiry) : null;
      refuseEarlyExpiry(expiresAt, nextAt);
      await refuseUnknownExecutors(tx.db, projectId, plan);
      await refuseTooManySchedules(tx.db, runLimits);
      const task = createTaskInput.parse({
        title,
        prompt,
        agentId: coordinator ?? plan.nodes[0]?.executorId,
        checks: plan.checks,
      });
      const where = source ? { sources: [source] } : { sources: [], folder: workspace };
      const taskId = await createTask(tx, actor, task, { root, ...where, idle: true });
      await tx.db.insert(schedules).values({
        taskId,
        projectId,
        workspace,
        source,
        requestKey,
        inputHash,
        plan,
        schedule,
        status: 'active',
        nextAt,
        expiresAt,
        createdAt: tx.now,
      });
      const scheduled = await requireScheduled(tx, projectId, taskId);
      await fireDueSlot(scheduled, root);
      return viewOf(scheduled);
    });
  }

  edit(actor: Actor, input: EditScheduleInput) {
    requireRole(actor, 'member');
    const { log, root, runLimits } = this.deps;
    const { projectId } = actor;
    return commitOnce(log, { projectId, operation: `schedule.edit ${input.id}`, input }, async (tx) => {
      const scheduled = await requireScheduled(tx, projectId, input.id);
      await editSchedule(scheduled, actor, input, runLimits);
      await fireDueSlot(scheduled, root);
      return viewOf(scheduled);
    });
  }

  update(actor: Actor, { id, action }: UpdateScheduleInput) {
    requireRole(actor, 'member');
    return this.deps.log.commit(async (tx) => {
      const scheduled = await requireScheduled(tx, actor.projectId, id);
      const { schedule } = scheduled;
      const { nextAt, expiresAt } = schedule;
      if (action === 'cancel' && !hasSlotsLeft(schedule)) return viewOf(scheduled);
      if (action !== 'cancel' && (!hasSlotsLeft(schedule) || (nextAt && expiresAt && nextAt >= expiresAt))) {
        throw new AppError(
          'precondition',
          phrase`The task is ${codeWord(schedule.status)}, with no slot left to ${codeWord(action)}.`,
        );
      }
      if (action === 'resume') await resume(scheduled);
      else await updateSchedule(scheduled, { status: action === 'pause' ? 'paused' : 'cancelled' });
      const { task } = scheduled;
      // With no slot left and no run open, its card would stay in progress for good.
      if (action === 'cancel' && !followsSchedule(task) && isActive(task.state) && !task.archived) {
        await transition(tx, await lockWorkflow(tx, task), task, { type: 'cancel' }, { by: actor });
      }
      return viewOf(scheduled);
    });
  }
}

const viewOf = ({ task, schedule }: Scheduled) => scheduleView(task, schedule);

async function requireScheduled(tx: Tx, projectId: string, taskId: string) {
  const scheduled = await lockScheduled(tx, taskId);
  if (scheduled?.task.projectId !== projectId) throw noSuchSchedule(taskId);
  return scheduled;
}

/** The slots that passed during the pause leave no record. */
async function resume(scheduled: Scheduled) {
  const { tx, schedule } = scheduled;
  if (schedule.status === 'active') return;
  const unreconciledId = await findUnreconciledId(tx.db, schedule.taskId);
  if (unreconciledId) {
    throw new AppError(
      'precondition',
      phrase`The run ${unreconciledId} left a node with unknown effects. Look at its work, reconcile it, then resume.`,
    );
  }
  const next = slotAfter(schedule.schedule, schedule.nextAt, tx.now);
  await updateSchedule(scheduled, { nextAt: next, status: next ? 'active' : 'completed' });
}

/** The role is checked before the disk is, so that a member learns nothing about the server's other folders. */
async function admitWorkspace(db: Db, host: Host, person: Person, typed: string | undefined) {
  if (!typed || !isAbsolute(typed)) throw fieldError('workspace', phrase`must be an absolute directory.`);
  const path = await host.repositories.realFolder(typed);
  const isRegistered = (await listRepositories(db, person.projectId)).some((repository) => repository.path === path);
  if (!isRegistered) requireRole(person, 'owner');
  if (!path) throw fieldError('workspace', phrase`${typed} is not a directory on the server.`);
  return path;
}

/** The way out has one name in the API, and another in the form. */
const refuseWorktree = (cause: Phrase) =>
  atField(
    'workspace',
    fieldError('workspace', joinPhrases([cause, phrase`Or pass inPlace.`])),
    joinPhrases([cause, phrase`Or choose “Work in the folder itself”.`]),
  );

/** A schedule registers its repository unasked. Where a sandboxed agent has worked in place, it may be that agent's. */
async function refuseAgentsRepository(db: Db, projectId: string, root: string) {
  if ((await listRepositories(db, projectId)).some(({ path }) => path === root)) return;
  if ((await db.$count(workspaces, and(eq(workspaces.sandboxed, true), eq(workspaces.folder, root)))) === 0) return;
  throw refuseWorktree(
    phrase`a sandboxed agent has worked in ${root}, and may have written its git settings, which the server would act on. If you trust them, add it with "taskproof repo" first.`,
  );
}

async function sourceOf(repositories: Repositories, workspace: string) {
  if (!(await repositories.isInRepository(workspace))) return null;
  const { root } = await repositories.locate(workspace).catch((error) => {
    throw refuseWorktree(phraseOf(error));
  });
  const baseRef = await repositories.resolveBase(root);
  if (!(await repositories.hasFolder(root, baseRef, relative(root, workspace)))) {
    throw atField(
      'workspace',
      fieldError(
        'workspace',
        phrase`${workspace} is not committed, so no worktree would have it. Commit it, or pass inPlace.`,
      ),
      phrase`${workspace} is not committed, so no worktree would have it. Commit it, or choose “Work in the folder itself”.`,
    );
  }
  return { root, baseRef };
}
