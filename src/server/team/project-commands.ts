import { and, asc, eq, ne, sql } from 'drizzle-orm';
import { type Actor, refuseToken, requireRole } from '@/domain/access';
import { AppError, atField } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { WhoAmIInput } from '@/domain/team-input';
import { only } from '../db/database';
import { tasks } from '../db/schema/tasks';
import { members, projects, users } from '../db/schema/team';
import { workflows } from '../db/schema/workflows';
import type { EventLog, Tx } from '../live/event-log';
import { createProject, lockServer } from './projects';

/** The CLI picks a project by name, so no two may differ in letter case alone. */
async function refuseTakenName(tx: Tx, name: string, ownId = '') {
  await lockServer(tx);
  if ((await tx.db.$count(projects, and(sql`lower(${projects.name}) = lower(${name})`, ne(projects.id, ownId)))) > 0) {
    throw atField('name', new AppError('conflict', phrase`A project named ${name} exists. Choose another name.`));
  }
}

export class ProjectCommands {
  constructor(
    private readonly log: EventLog,
    /** Fails if no sandbox can start. */
    private readonly requireSandbox: () => Promise<void>,
  ) {}

  /** The caller's projects. The CLI reaches every project, and a token only its own. */
  async list(actor: Actor) {
    requireRole(actor, 'viewer');
    const { id, name } = projects;
    const rows = await this.log.db
      .select({ id, name, role: members.role })
      .from(projects)
      .leftJoin(members, and(eq(members.projectId, id), eq(members.userId, actor.userId)))
      .where(actor.channel === 'token' ? eq(id, actor.projectId) : undefined)
      .orderBy(asc(projects.createdAt));
    return rows.flatMap((row) => {
      const role = actor.channel === 'cli' ? 'owner' : row.role;
      return role ? { ...row, role } : [];
    });
  }

  /** Who is calling, and the project that their page should open: the task's or workflow's, else their last. */
  async whoAmI(actor: Actor, hints: WhoAmIInput) {
    requireRole(actor, 'viewer');
    const { db } = this.log;
    const own = await this.list(actor);
    const [task] = hints.taskId
      ? await db.select({ projectId: tasks.projectId }).from(tasks).where(eq(tasks.id, hints.taskId))
      : [];
    const [workflow] = hints.workflowId
      ? await db.select({ projectId: workflows.projectId }).from(workflows).where(eq(workflows.id, hints.workflowId))
      : [];
    const preferredIds = [task?.projectId, workflow?.projectId, hints.projectId, actor.projectId];
    const project = only(preferredIds.flatMap((projectId) => own.filter(({ id }) => id === projectId)));
    const { id, name, email } = only(await db.select().from(users).where(eq(users.id, actor.userId)));
    return { id, name, email, role: project.role, project, projects: own };
  }

  /** A project's owner can run any command on this machine, so only an owner makes one. */
  async create(actor: Actor, { name, sandbox = false }: { name: string; sandbox?: boolean }) {
    requireRole(actor, 'owner');
    refuseToken(actor, phrase`create a project`);
    if (sandbox) await this.requireSandbox();
    return this.log.commit(async (tx) => {
      await refuseTakenName(tx, name);
      return { id: await createProject(tx, name, actor.userId, { isOn: sandbox }), name };
    });
  }

  rename(actor: Actor, name: string) {
    requireRole(actor, 'owner');
    const { projectId: id } = actor;
    return this.log.commit(async (tx) => {
      await refuseTakenName(tx, name, id);
      await tx.db.update(projects).set({ name }).where(eq(projects.id, id));
      tx.raise('people_changed', {});
      return { id, name };
    });
  }
}
