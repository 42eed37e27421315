import { and, asc, eq, or } from 'drizzle-orm';
import type { Actor, Channel, Person } from '@/domain/access';
import { AppError } from '@/domain/error';
import type { Db } from '../db/database';
import { sessions } from '../db/schema/sessions';
import { members, projects, tokens, users } from '../db/schema/team';
import { digest, newSecret } from '../secret';
import type { Accounts } from './accounts';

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
  private local: { revision: number; project: string | undefined; person: Person } | undefined;

  constructor(
    private readonly db: Db,
    private readonly accounts: Accounts,
  ) {}

  async identify({ bearer, cookie, project }: Credentials): Promise<Actor> {
    if (bearer !== undefined) return this.identifyToken(bearer, project);
    const userId = cookie && (await this.accounts.signedInUserId(cookie));
    if (!userId) throw new AppError('unauthorized', 'Sign in, or send "Authorization: Bearer TOKEN".');
    return this.member(userId, 'browser', project);
  }

  private async identifyToken(token: string, project: string | undefined): Promise<Actor> {
    const tokenHash = digest(token);
    if (tokenHash === digest(this.localToken)) return this.localOwner(project);
    const [session] = await this.db
      .select({ sessionId: sessions.id, taskId: sessions.taskId, projectId: sessions.projectId, seat: sessions.seat })
      .from(sessions)
      .where(eq(sessions.tokenHash, tokenHash));
    if (session) return { kind: 'agent', ...session };
    const [issued] = await this.db.select().from(tokens).where(eq(tokens.tokenHash, tokenHash));
    if (!issued)
      throw new AppError(
        'unauthorized',
        'This token is not valid. Make one in Settings, or use the one in local-api.json in the data folder.',
      );
    const { userId, projectId, name } = issued;
    return userId ? this.member(userId, 'token', projectId) : { kind: 'ci', projectId, name };
  }

  /** Scripts poll with the local token, so who that is is remembered until some account changes. */
  private async localOwner(project: string | undefined) {
    const { revision } = this.accounts;
    if (this.local?.revision === revision && this.local.project === project) return this.local.person;
    const person = await this.member((await this.accounts.firstOwner()).id, 'cli', project);
    this.local = { revision, project, person };
    return person;
  }

  private async member(userId: string, channel: Channel, project: string | undefined): Promise<Person> {
    const chosen = project === undefined ? undefined : or(eq(projects.id, project), eq(projects.name, project));
    const [member] = await this.db
      .select({ projectId: members.projectId, role: members.role, name: users.name })
      .from(members)
      .innerJoin(users, eq(users.id, members.userId))
      .innerJoin(projects, eq(projects.id, members.projectId))
      .where(and(eq(members.userId, userId), chosen))
      .orderBy(asc(projects.createdAt))
      .limit(1);
    if (member) return { kind: 'person', userId, channel, ...member };
    throw project === undefined
      ? new AppError('forbidden', 'You are not a member of any project. Ask an owner.')
      : new AppError('not_found', `You are in no project named ${project}.`);
  }
}
