import { and, eq, ne, sql } from 'drizzle-orm';
import { newId } from '@/common/id';
import { digest, newSecret } from '@/common/secret';
import { type Actor, refuseToken, requireRole } from '@/domain/access';
import { AppError, fieldError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { AddRunnerInput, EditRunnerInput } from '@/domain/runner-input';
import { runners } from '../db/schema/runners';
import type { EventLog, Tx } from '../live/event-log';
import { lockProject, requireTrustedChannel } from '../team/projects';

const noSuchRunner = (id: string) => new AppError('not_found', phrase`There is no runner ${id}.`);

const withKey = ({ projectId }: Actor, id: string) => and(eq(runners.projectId, projectId), eq(runners.id, id));

async function refuseTakenName(tx: Tx, projectId: string, id: string, name: string) {
  await lockProject(tx, projectId);
  const hasName = and(
    eq(runners.projectId, projectId),
    ne(runners.id, id),
    sql`lower(${runners.name}) = lower(${name})`,
  );
  if ((await tx.db.$count(runners, hasName)) > 0)
    throw fieldError('name', phrase`is the name of another runner`, 'conflict');
}

/** Labels are given here, and never claimed by a runner: they decide whose code and secrets it is sent. */
export class RunnerCommands {
  constructor(private readonly log: EventLog) {}

  /** The token is in this reply alone; only its hash is stored. */
  async add(actor: Actor, { name, labels }: AddRunnerInput) {
    requireRole(actor, 'owner');
    refuseToken(actor, phrase`add a runner`);
    const { projectId } = actor;
    const id = newId('runner');
    const token = newSecret();
    await this.log.commit(async (tx) => {
      // A runner reports the checks that it runs.
      await requireTrustedChannel(tx.db, projectId, actor.channel);
      await refuseTakenName(tx, projectId, id, name);
      await tx.db.insert(runners).values({ id, projectId, name, labels, tokenHash: digest(token), createdAt: tx.now });
      tx.raise('runner_added', { projectId, runnerId: id });
      tx.raise('runners_changed', { projectId });
    });
    return { id, name, token };
  }

  edit(actor: Actor, { id, ...fields }: EditRunnerInput) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    return this.log.commit(async (tx) => {
      if (fields.name) await refuseTakenName(tx, projectId, id, fields.name);
      const [row] = await tx.db
        .update(runners)
        .set({ ...fields, id })
        .where(withKey(actor, id))
        .returning();
      if (!row) throw noSuchRunner(id);
      tx.raise('runners_changed', { projectId });
      return { id, name: row.name, labels: row.labels, isDraining: row.isDraining };
    });
  }

  /** Its link ends at once, and with it all that runs there. */
  revoke(actor: Actor, id: string) {
    requireRole(actor, 'owner');
    return this.log.commit(async (tx) => {
      const [row] = await tx.db.delete(runners).where(withKey(actor, id)).returning();
      if (!row) throw noSuchRunner(id);
      tx.raise('runner_revoked', { projectId: actor.projectId, runnerId: id });
      tx.raise('runners_changed', { projectId: actor.projectId });
      return { id };
    });
  }
}
