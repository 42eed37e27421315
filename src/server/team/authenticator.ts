import { and, asc, eq, or, type SQL, sql } from 'drizzle-orm';
import { digest, newSecret } from '@/common/secret';
import type { Actor, Channel, Person } from '@/domain/access';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { sessions } from '../db/schema/sessions';
import { members, projects, tokens, users } from '../db/schema/team';
import type { EventLog } from '../live/event-log';
import type { Devices } from './devices';

export interface Credentials {
  bearer?: string;
  cookie?: string;
  /** A project's id or name. Without one, the caller's first. */
  project?: string;
}

/** Turns what a request carries into the actor that it speaks for. */
export class Authenticator {
  /** New at every start, and known only to whoever can read the data folder. */
  readonly localToken = newSecret();
  /** Who the local token acts as, by project. Scripts poll with it, so this is cached until a membership changes. */
  private localOwners = new Map<string | undefined, Person>();

  constructor(
    private readonly log: EventLog,
    private readonly devices: Devices,
  ) {
    log.after('people_changed', () => {
      this.localOwners = new Map();
    });
  }

  async identify({ bearer, cookie, project }: Credentials): Promise<Actor> {
    if (bearer !== undefined) return this.identifyToken(bearer, project);
    const device = cookie && (await this.devices.find(cookie));
    if (!device) throw new AppError('unauthorized', phrase`Sign in, or send "Authorization: Bearer TOKEN".`);
    return { ...(await this.member(eq(members.userId, device.userId), 'browser', project)), deviceId: device.id };
  }

  private async identifyToken(token: string, project: string | undefined): Promise<Actor> {
    const { db } = this.log;
    const tokenHash = digest(token);
    if (tokenHash === digest(this.localToken)) return this.localOwner(project);
    const [session] = await db
      .select({ sessionId: sessions.id, taskId: sessions.taskId, projectId: sessions.projectId, seat: sessions.seat })
      .from(sessions)
      .where(eq(sessions.tokenHash, tokenHash));
    if (session) return { kind: 'agent', ...session };
    const [issued] = await db.select().from(tokens).where(eq(tokens.tokenHash, tokenHash));
    if (!issued)
      throw new AppError(
        'unauthorized',
        phrase`This token is not valid. Make one in Settings, or use the one in local-api.json in the data folder.`,
      );
    const { userId, projectId, name } = issued;
    return userId ? this.member(eq(members.userId, userId), 'token', projectId) : { kind: 'ci', projectId, name };
  }

  /** The project's owner with the oldest account, so that no change of roles locks the CLI out. */
  private async localOwner(project: string | undefined) {
    const known = this.localOwners;
    const person = known.get(project) ?? (await this.member(eq(members.role, 'owner'), 'cli', project));
    known.set(project, person);
    return person;
  }

  private async member(who: SQL, channel: Channel, project: string | undefined): Promise<Person> {
    const chosen =
      project === undefined
        ? undefined
        : or(eq(projects.id, project), sql`lower(${projects.name}) = lower(${project})`);
    const [member] = await this.log.db
      .select({ userId: members.userId, projectId: members.projectId, role: members.role, name: users.name })
      .from(members)
      .innerJoin(users, eq(users.id, members.userId))
      .innerJoin(projects, eq(projects.id, members.projectId))
      .where(and(who, chosen))
      .orderBy(asc(projects.createdAt), asc(users.createdAt))
      .limit(1);
    if (member) return { kind: 'person', channel, ...member };
    throw project === undefined
      ? new AppError('forbidden', phrase`You are not a member of any project. Ask an owner for an invitation.`)
      : new AppError('not_found', phrase`You are in no project named ${project}.`);
  }
}
