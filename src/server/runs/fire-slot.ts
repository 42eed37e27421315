import { and, desc, eq } from 'drizzle-orm';
import { newId } from '@/common/id';
import { repeats } from '@/domain/run';
import { createTaskInput } from '@/domain/task-input';
import { nodes, runs } from '../db/schema/runs';
import { tasks } from '../db/schema/tasks';
import { copyChecks } from '../evidence/checks';
import { archiveTask } from '../tasks/archive';
import { createTask } from '../tasks/create-task';
import { noteFailure } from '../tasks/task-row';
import { byRule } from '../tasks/transition';
import { findOpenRun } from './run-row';
import { hasSlotsLeft, type Scheduled, summarise, updateSchedule } from './schedule-row';
import { LATENESS_MS, slotsUntil } from './slots';

/** The runs of a repeating task whose worktrees stay. Older ones are archived, which keeps their files in git. */
const KEPT_WORKSPACES = 5;

/** Deals with the slots that are due. The run's record and the cursor commit together, so no slot gets two. */
export async function fireDueSlot(scheduled: Scheduled, root: string) {
  const { tx, schedule } = scheduled;
  if (!hasSlotsLeft(schedule)) return;
  const { expiresAt, nextAt } = schedule;
  const isExpired = expiresAt !== null && expiresAt <= tx.now;
  if (schedule.status === 'paused') return isExpired ? updateSchedule(scheduled, { status: 'expired' }) : undefined;

  const { count, newest, next } = slotsUntil(
    schedule.schedule,
    nextAt,
    isExpired ? new Date(expiresAt.getTime() - 1) : tx.now,
  );
  await updateSchedule(scheduled, {
    nextAt: next,
    status: next === null ? 'completed' : isExpired ? 'expired' : 'active',
  });
  if (!newest) return;

  const record = { id: newId('run'), projectId: schedule.projectId, taskId: schedule.taskId, scheduledAt: newest };
  const overlaps = (await findOpenRun(tx.db, schedule.taskId)) !== undefined;
  const isLate = isExpired || tx.now.getTime() - newest.getTime() > LATENESS_MS;
  if (overlaps || isLate) {
    const summary = overlaps
      ? 'The run before it had not ended.'
      : 'Its time had passed when the server could start it.';
    await tx.db.insert(runs).values({ ...record, status: 'skipped', skippedCount: count, summary, endedAt: tx.now });
    if (!repeats(schedule.schedule))
      await noteFailure(tx, scheduled.task, 'run', `Its only run was skipped. ${summary}`);
    return;
  }
  const workTaskId = repeats(schedule.schedule) ? await addWorkTask(scheduled, root, newest) : schedule.taskId;
  await tx.db.insert(runs).values({ ...record, workTaskId, status: 'running', skippedCount: count - 1 });
  const { projectId, id: runId } = record;
  await tx.db
    .insert(nodes)
    .values(schedule.plan.nodes.map((_, position) => ({ projectId, runId, position, status: 'pending' as const })));
  await summarise(scheduled, { id: runId, status: 'running' });
  tx.raise('run_due', { runId });
}

/** Each run of a repeating task has a task of its own behind it, and so its own worktree, chats and receipt. */
export async function addWorkTask({ tx, task, schedule: { source, workspace } }: Scheduled, root: string, slot: Date) {
  const old = await tx.db
    .select()
    .from(tasks)
    .where(and(eq(tasks.runOfId, task.id), eq(tasks.archived, false)))
    .orderBy(desc(tasks.createdAt))
    .offset(KEPT_WORKSPACES - 1)
    .for('no key update');
  for (const earlier of old) {
    await archiveTask(tx, earlier, { unattended: true });
    tx.raise('cleanup_due', { workspaceId: earlier.workspaceId });
  }
  const { title, prompt, agentId, workflowId: workflow, projectId } = task;
  const input = createTaskInput.parse({
    prompt,
    agentId,
    workflow,
    title: `${title.slice(0, 250)} · ${slot.toISOString().slice(0, 16).replace('T', ' ')} UTC`,
    checks: await copyChecks(tx.db, { taskId: task.id }),
  });
  const where = source ? { sources: [source] } : { sources: [], folder: workspace };
  return createTask(tx, { ...byRule.by, projectId }, input, { root, ...where, idle: true, runOfId: task.id });
}
