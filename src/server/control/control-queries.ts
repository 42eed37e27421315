import { and, asc, desc, eq } from 'drizzle-orm';
import type { Clock } from '@/common/clock';
import { type Actor, requireRole } from '@/domain/access';
import type { ControlStatusInput } from '@/domain/control-input';
import { limits } from '@/domain/limits';
import { only, readTogether } from '../db/database';
import { commandAgents, contractAttempts, controlRecords, registeredWorkspaces } from '../db/schema/control';
import type { EventLog } from '../live/event-log';
import { awaitTask } from '../tasks/await-task';
import { findTaskRow } from '../tasks/task-row';
import { awaitsDecision, countOpenApprovals, findAttempt } from './attempt-row';
import { readAttempts } from './attempt-view';

const LONGEST_WAIT_MS = 60_000;

export class ControlQueries {
  constructor(
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  /** For any reader, so it holds no path, argv, pid, fingerprint, nonce or process's error. */
  status(actor: Actor, { taskId, offset, limit }: ControlStatusInput) {
    requireRole(actor, 'viewer');
    const { projectId } = actor;
    return readTogether(this.log.db, async (db) => {
      if (taskId) await findTaskRow(db, projectId, taskId);
      const where = and(
        eq(contractAttempts.projectId, projectId),
        taskId ? eq(contractAttempts.taskId, taskId) : undefined,
      );
      const found = await readAttempts(db, this.clock.now(), where, { offset, limit: limit + 1 });
      return {
        workspaces: await db
          .select({ id: registeredWorkspaces.id, revision: registeredWorkspaces.revision })
          .from(registeredWorkspaces)
          .where(eq(registeredWorkspaces.projectId, projectId))
          .orderBy(asc(registeredWorkspaces.id)),
        agents: await db
          .select({ id: commandAgents.id, name: commandAgents.name, revision: commandAgents.revision })
          .from(commandAgents)
          .where(eq(commandAgents.projectId, projectId))
          .orderBy(asc(commandAgents.id)),
        attempts: found.slice(0, limit),
        openApprovals: await countOpenApprovals(db, projectId),
        next: found.length > limit ? offset + limit : null,
      };
    });
  }

  async attempt(actor: Actor, reference: string) {
    requireRole(actor, 'viewer');
    const { id } = await findAttempt(this.log.db, actor.projectId, reference);
    return only(await readAttempts(this.log.db, this.clock.now(), eq(contractAttempts.id, id)));
  }

  /** Longest waiting first. */
  async openApprovals(actor: Actor) {
    requireRole(actor, 'viewer');
    const where = and(eq(contractAttempts.projectId, actor.projectId), awaitsDecision);
    return (
      await readAttempts(this.log.db, this.clock.now(), where, { offset: 0, limit: limits.largestPage })
    ).reverse();
  }

  /** What can hold paths and secrets, and so is for members. */
  async details(actor: Actor, reference: string) {
    requireRole(actor, 'member');
    const { db } = this.log;
    const { id, projectId, output, frozen } = await findAttempt(db, actor.projectId, reference);
    const { revision, action, by, channel, createdAt } = controlRecords;
    const records = await db
      .select({ revision, action, by, channel, createdAt })
      .from(controlRecords)
      .where(
        and(
          eq(controlRecords.projectId, projectId),
          eq(controlRecords.subject, 'attempt'),
          eq(controlRecords.subjectId, id),
        ),
      )
      .orderBy(desc(revision))
      .limit(limits.largestPage);
    return {
      id,
      output,
      variables: frozen.variables,
      checks: frozen.checks.map(({ name }) => name),
      records: records.reverse().map(({ createdAt: at, ...record }) => ({ ...record, at: at.toISOString() })),
    };
  }

  /** The attempt once it has ended, or sooner: whenever its task changes, and before a proxy would cut the request off. */
  async wait(actor: Actor, reference: string) {
    requireRole(actor, 'viewer');
    const { log, clock } = this;
    const { id, projectId, taskId } = await findAttempt(log.db, actor.projectId, reference);
    const { revision } = await findTaskRow(log.db, projectId, taskId);
    if ((await this.attempt(actor, id)).execution === 'running')
      await awaitTask({ log, clock }, { projectId, taskId }, LONGEST_WAIT_MS, (task) => task.revision > revision);
    return this.attempt(actor, id);
  }
}
