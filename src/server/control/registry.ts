import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { and, asc, eq } from 'drizzle-orm';
import { type Actor, requireRole } from '@/domain/access';
import type { RegisterCommandInput, RegisterWorkspaceInput } from '@/domain/control-input';
import { fieldError } from '@/domain/error';
import { isWithin } from '@/domain/paths';
import { phrase } from '@/domain/phrase';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import { commandAgents, registeredWorkspaces } from '../db/schema/control';
import type { EventLog } from '../live/event-log';
import { commitOnce } from '../live/request-key';
import { lockProject } from '../team/projects';
import { appendRecord, requireRevision } from './records';

export async function findRegisteredWorkspace(db: Db, projectId: string, id: string) {
  const { projectId: project, id: key } = registeredWorkspaces;
  return (
    await db
      .select()
      .from(registeredWorkspaces)
      .where(and(eq(project, projectId), eq(key, id)))
  )[0];
}

export async function findCommandAgent(db: Db, projectId: string, id: string) {
  const { projectId: project, id: key } = commandAgents;
  return (
    await db
      .select()
      .from(commandAgents)
      .where(and(eq(project, projectId), eq(key, id)))
  )[0];
}

/** The directories and plain commands that contracts may name. Registering the same again makes no new revision. */
export class Registry {
  constructor(
    private readonly log: EventLog,
    private readonly host: Host,
    private readonly dataFolder: string,
  ) {}

  /** With paths and argv, and so only for those who may register them. */
  async list(actor: Actor) {
    requireRole(actor, 'owner');
    const { db } = this.log;
    const { id, name, argv, envNames, revision } = commandAgents;
    return {
      workspaces: await db
        .select({
          id: registeredWorkspaces.id,
          root: registeredWorkspaces.root,
          revision: registeredWorkspaces.revision,
        })
        .from(registeredWorkspaces)
        .where(eq(registeredWorkspaces.projectId, actor.projectId))
        .orderBy(asc(registeredWorkspaces.id)),
      commands: await db
        .select({ id, name, argv, envNames, revision })
        .from(commandAgents)
        .where(eq(commandAgents.projectId, actor.projectId))
        .orderBy(asc(id)),
    };
  }

  async registerWorkspace(actor: Actor, input: RegisterWorkspaceInput) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    const { workspaceId: id, requestKey } = input;
    const root = isAbsolute(input.root) ? await this.host.repositories.realFolder(input.root) : null;
    if (!root) throw fieldError('root', phrase`${input.root} is not the full path of a directory.`);
    if (root === '/' || isWithin(root, this.dataFolder))
      throw fieldError('root', phrase`it holds Taskproof’s own data folder. Name a directory that does not.`);

    return commitOnce(this.log, { projectId, operation: 'control.workspace', input }, async (tx) => {
      await lockProject(tx, projectId);
      const { revision = 0, root: before } = (await findRegisteredWorkspace(tx.db, projectId, id)) ?? {};
      requireRevision({ id, revision }, input.expectedRevision);
      if (before === root) return { id, revision };
      const row = { projectId, id, root, revision: revision + 1 };
      const target = [registeredWorkspaces.projectId, registeredWorkspaces.id];
      await tx.db.insert(registeredWorkspaces).values(row).onConflictDoUpdate({ target, set: row });
      await appendRecord(tx, 'workspace', row, 'register', { person: actor, requestKey });
      return { id, revision: row.revision };
    });
  }

  registerCommand(actor: Actor, input: RegisterCommandInput) {
    requireRole(actor, 'owner');
    const { projectId } = actor;
    const { agentId: id, argv, envNames, requestKey } = input;
    return commitOnce(this.log, { projectId, operation: 'control.agent', input }, async (tx) => {
      await lockProject(tx, projectId);
      const before = await findCommandAgent(tx.db, projectId, id);
      const row = { projectId, id, name: input.displayName ?? before?.name ?? id, argv, envNames };
      let revision = before?.revision ?? 0;
      requireRevision({ id, revision }, input.expectedRevision);
      if (!isDeepStrictEqual(before, { ...row, revision })) {
        const next = { ...row, revision: ++revision };
        const target = [commandAgents.projectId, commandAgents.id];
        await tx.db.insert(commandAgents).values(next).onConflictDoUpdate({ target, set: next });
        await appendRecord(tx, 'agent', next, 'register', { person: actor, requestKey });
      }
      return { id, name: row.name, revision };
    });
  }
}
