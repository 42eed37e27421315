import { and, asc, eq, isNull, ne, or } from 'drizzle-orm';
import { type Actor, type Person, type Role, refuseToken, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Teammate } from '@/domain/team';
import type { Db } from '../db/database';
import { links, members, tokens, users } from '../db/schema/team';
import type { EventLog, Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import { lockProject, requireTrustedChannel } from './projects';

const selectPeople = (db: Db) =>
  db
    .select({ id: users.id, name: users.name, email: users.email, role: members.role })
    .from(members)
    .innerJoin(users, eq(users.id, members.userId));

const readPeople = (db: Db, projectId: string) =>
  selectPeople(db).where(eq(members.projectId, projectId)).orderBy(asc(users.createdAt), asc(users.id));

export const listTeammates = async (db: Db, projectId: string): Promise<Teammate[]> =>
  (await readPeople(db, projectId)).map(({ email: _, ...teammate }) => teammate);

export async function publishPeople(tx: Tx, projectId: string) {
  await lockProject(tx, projectId);
  tx.emit(projectStream(projectId), { type: 'people.put', people: await listTeammates(tx.db, projectId) });
  tx.raise('people_changed', {});
}

/** Finds a member by id or email, and locks the membership so that it lasts until the transaction commits. */
export async function lockMember({ db }: Tx, projectId: string, person: string) {
  const [found] = await selectPeople(db)
    .where(and(eq(members.projectId, projectId), or(eq(users.id, person), eq(users.email, person.toLowerCase()))))
    .for('share', { of: members });
  if (!found) throw new AppError('not_found', phrase`${person} is not in this project. See "taskproof team list".`);
  return found;
}

/** Begins a change of who is in the project. The role is read again, since it may have gone while the call waited. */
export async function beginMembershipChange(tx: Tx, person: Person, needed: Role) {
  const { projectId, userId, channel } = person;
  refuseToken(person, phrase`change who is in a project`);
  await lockProject(tx, projectId);
  requireRole({ ...person, role: (await lockMember(tx, projectId, userId)).role }, needed);
  await requireTrustedChannel(tx.db, projectId, channel);
}

/** Who is in a project, and as what. */
export class Members {
  constructor(private readonly log: EventLog) {}

  list(actor: Actor) {
    requireRole(actor, 'viewer');
    return readPeople(this.log.db, actor.projectId);
  }

  /** With a null role, the person is removed. Anyone can remove themselves. */
  change(actor: Actor, person: string, role: Role | null) {
    const isLeaving = role === null && actor.kind === 'person' && actor.userId === person;
    const needed = isLeaving ? 'viewer' : 'owner';
    requireRole(actor, needed);
    const { projectId } = actor;
    return this.log.commit(async (tx) => {
      const { db } = tx;
      await beginMembershipChange(tx, actor, needed);
      const { id: userId, name, email } = await lockMember(tx, projectId, person);
      const inProject = eq(members.projectId, projectId);
      if (role !== 'owner') {
        if ((await db.$count(members, and(inProject, eq(members.role, 'owner'), ne(members.userId, userId)))) === 0) {
          throw new AppError('precondition', phrase`${name} is the only owner. Make someone else an owner first.`);
        }
        await db
          .delete(links)
          .where(and(eq(links.projectId, projectId), eq(links.userId, userId), isNull(links.usedAt)));
      }
      const membership = and(inProject, eq(members.userId, userId));
      if (role) await db.update(members).set({ role }).where(membership);
      else {
        await db.delete(members).where(membership);
        await db.delete(tokens).where(and(eq(tokens.projectId, projectId), eq(tokens.userId, userId)));
      }
      if (role === null || role === 'viewer') tx.raise('stopped_working', { projectId, userId });
      tx.raise('access_changed', { userId });
      await publishPeople(tx, projectId);
      return { id: userId, name, email, role };
    });
  }
}
