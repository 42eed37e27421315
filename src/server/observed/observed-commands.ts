import { isAbsolute, normalize } from 'node:path';
import { and, desc, eq, sql } from 'drizzle-orm';
import { type Actor, requireReader, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { ObservedSession } from '@/domain/observed';
import { isWithin } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import type { TaskCommand } from '@/domain/task-input';
import type { LinkInput, UnlinkInput } from '@/domain/usage-input';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { logs, observedSessions } from '../db/schema/usage';
import type { EventLog, Tx } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { projectStream } from '../live/stream';
import { readSandboxSettings } from '../sandbox/sandbox-state';
import { updateSession } from '../sessions/chat';
import { startChat } from '../sessions/handoff';
import { plainProfile } from '../sessions/profile';
import { putNotice } from '../sessions/transcript';
import { wake } from '../sessions/turns';
import { adoptTask } from '../tasks/adopt';
import { setArchived } from '../tasks/archive';
import { findTaskRow, lockTask, publishTask, readTask, refuseArchived, type TaskRow } from '../tasks/task-row';
import { lockProject } from '../team/projects';
import { listRepositories } from '../workspaces/repositories';
import { addHomeTasks, type ObservedRow, titleOf } from './observed-sessions';
import { attachCheckout, findSessionCheckout } from './session-checkout';

/** The most recently active first. */
const sessionsOf = (db: Db, taskId: string) =>
  db
    .select({
      row: observedSessions,
      subagents: sql`coalesce(sum(${logs.subagents}), 0)`.mapWith(Number),
    })
    .from(observedSessions)
    .leftJoin(logs, eq(logs.observedId, observedSessions.id))
    .where(eq(observedSessions.taskId, taskId))
    .groupBy(observedSessions.id)
    .orderBy(desc(observedSessions.lastActiveAt))
    .limit(limits.largestPage);

const tieOf = ({ chatId, taskId, homeTaskId }: ObservedRow) =>
  chatId ? 'joined' : taskId === homeTaskId ? 'own' : 'linked';

/** What a person can do with sessions that were seen in logs. */
export class ObservedCommands {
  constructor(
    private readonly log: EventLog,
    private readonly host: Host,
  ) {}

  async list(actor: Actor, taskId: string): Promise<ObservedSession[]> {
    requireReader(actor, taskId);
    await findTaskRow(this.log.db, actor.projectId, taskId);
    return (await sessionsOf(this.log.db, taskId)).map(({ row, subagents }) => ({
      id: row.id,
      client: row.client,
      title: titleOf(row),
      directory: row.directory,
      subagents,
      tie: tieOf(row),
      startedAt: row.startedAt.toISOString(),
      lastActiveAt: row.lastActiveAt.toISOString(),
    }));
  }

  /** Counts the task's sessions for the one that they continue, and archives it. Returns that other task. */
  async link(actor: Actor, input: LinkInput) {
    await this.change(actor, 'observed.link', input, async (tx, task) => {
      const target = await lockTask(tx, task.projectId, input.toTaskId);
      if (!task.observed) throw new AppError('precondition', phrase`Only an observed task can be linked to another.`);
      if (target.id === task.id) throw new AppError('validation', phrase`A task cannot continue itself. Pick another.`);
      refuseArchived(target);
      await tx.db.update(observedSessions).set({ taskId: target.id }).where(eq(observedSessions.taskId, task.id));
      await setArchived(tx, task, true);
      publishTask(tx, target.id);
    });
    return readTask(this.log.db, actor.projectId, input.toTaskId);
  }

  /** Returns the task that the session has to itself again. */
  async unlink(actor: Actor, input: UnlinkInput) {
    const { homeId } = await this.change(actor, 'observed.unlink', input, async (tx, task) => {
      const isIt = and(eq(observedSessions.id, input.observedId), eq(observedSessions.taskId, task.id));
      const [row] = await tx.db.select().from(observedSessions).where(isIt);
      if (!row || tieOf(row) !== 'linked')
        throw new AppError('not_found', phrase`No such session is linked to this task.`);
      if (!row.homeTaskId) await addHomeTasks(tx, task.projectId, [row]);
      const home = await lockTask(tx, task.projectId, row.homeTaskId ?? '');
      await tx.db.update(observedSessions).set({ taskId: home.id, homeTaskId: home.id }).where(isIt);
      await setArchived(tx, home, false);
      publishTask(tx, task.id);
      return { homeId: home.id };
    });
    return readTask(this.log.db, actor.projectId, homeId ?? input.taskId);
  }

  /** Opens the task's latest session as a chat of ours, in the folder where it ran, through the agent's own resume. */
  async continueHere(actor: Actor, input: TaskCommand) {
    requireRole(actor, 'member');
    const { db } = this.log;
    const { projectId } = actor;
    const seen = await findTaskRow(db, projectId, input.taskId);
    const [{ row: latest } = {}] = await sessionsOf(db, seen.id);
    if (!latest) throw new AppError('precondition', phrase`This task has no session from a log to continue.`);
    if ((await readSandboxSettings(db, projectId)).isOn) {
      throw new AppError(
        'precondition',
        phrase`This project has the sandbox on (Settings, Sandbox), and a sandbox cannot read a conversation in your home folder. Resume it in the client itself.`,
      );
    }
    const folder = latest.directory;
    if (!folder || !isAbsolute(folder) || !(await this.host.repositories.realFolder(folder))) {
      const why = folder
        ? phrase`The session’s folder ${folder} is gone. Put it back.`
        : phrase`The session’s folder is not in its log. Resume it in the client itself.`;
      throw new AppError('precondition', why);
    }
    // As for a new task, only an owner may point an agent at a folder that is not registered.
    const registered = (await listRepositories(db, projectId)).map(({ path }) => path);
    if (!registered.some((path) => isWithin(path, normalize(folder)))) requireRole(actor, 'owner');
    const found = await findSessionCheckout(this.host, folder, latest.startedAt);
    const checkout = 'path' in found ? found : null;
    // A link or a nested repository can lead out of a registered one.
    if (!registered.includes(checkout?.path ?? folder)) requireRole(actor, 'owner');

    await this.change(actor, 'observed.continue', input, async (tx, task) => {
      if (!task.observed) return;
      const profile = await plainProfile(tx.db, projectId, latest.client);
      if (checkout) {
        // A linked worktree gets the checks of the repository that it belongs to.
        const repository = [checkout.path, checkout.mainCheckout].find((path) => registered.includes(path));
        await attachCheckout(tx, task, checkout, repository ?? checkout.path);
      }
      await adoptTask(tx, task, actor, checkout?.path ?? folder);
      const chat = await startChat(tx, task, profile);
      // The notice stands for the turns before it, which makes the agent resume and not begin anew.
      const turnPosition = await putNotice(chat, { code: 'continued_here' });
      await putNotice(
        chat,
        'path' in found
          ? { code: 'in_own_checkout', cause: found.path }
          : { code: 'without_repository', cause: found.missingBecause },
      );
      await updateSession(chat, { providerSessionId: latest.providerId, turnPosition });
      tx.raise('conversation_opened', { projectId, sessionId: chat.session.id, providerId: latest.providerId });
      await wake(chat);
    });
    return readTask(db, projectId, input.taskId);
  }

  private change(
    actor: Actor,
    operation: string,
    input: TaskCommand,
    work: (tx: Tx, task: TaskRow) => Promise<{ homeId: string } | undefined>,
  ) {
    requireRole(actor, 'member');
    const { projectId } = actor;
    return commitOnce(this.log, { projectId, operation, input }, async (tx): Promise<{ homeId?: string }> => {
      await lockProject(tx, projectId);
      const task = await lockTask(tx, projectId, input.taskId);
      refuseArchived(task);
      tx.emit(projectStream(projectId), { type: 'usage.changed' });
      return (await work(tx, task)) ?? {};
    });
  }
}
