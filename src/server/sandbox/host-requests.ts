import { EventEmitter, on } from 'node:events';
import { and, asc, eq, isNotNull, sql } from 'drizzle-orm';
import { unionAll } from 'drizzle-orm/pg-core';
import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import { limits } from '@/domain/limits';
import { passesPolicy } from '@/domain/network-address';
import type { HostRequest, NetworkRefusal } from '@/domain/sandbox';
import type { SandboxPolicy, WorkspaceRef } from '@/host/host';
import { registeredWorkspaces } from '../db/schema/control';
import { hostRequests } from '../db/schema/sandbox';
import { tasks } from '../db/schema/tasks';
import { projects } from '../db/schema/team';
import { repositories, workspaces } from '../db/schema/workspaces';
import type { EventLog } from '../live/event-log';
import { lockProject } from '../team/projects';
import { publishSandboxState, readSandboxSettings, readSandboxState } from './sandbox-state';

export const hostRequestIs = (projectId: string, destination: string) =>
  and(eq(hostRequests.projectId, projectId), eq(hostRequests.destination, destination));

/** Answers a host's questions about sandboxes from the database, and puts the hosts that they wanted before people. */
export class StoredSandboxPolicy implements SandboxPolicy {
  /** Emits a project's id when its settings or requests have changed. */
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(private readonly deps: { log: EventLog; clock: Clock; logger: Logger }) {
    deps.log.after('sandbox_changed', ({ projectId }) => this.changes.emit(projectId));
  }

  settingsOf(projectId: string) {
    return readSandboxSettings(this.deps.log.db, projectId);
  }

  async listFolders() {
    const { db } = this.deps.log;
    const hasSandbox = eq(sql`${projects.sandbox}->>'isOn'`, 'true');
    const rows = await unionAll(
      db.select({ path: sql<string>`${repositories.path}`, isRepository: sql<boolean>`true` }).from(repositories),
      db
        .selectDistinct({ path: sql<string>`${workspaces.folder}`, isRepository: sql<boolean>`false` })
        .from(workspaces)
        .where(and(eq(workspaces.sandboxed, true), isNotNull(workspaces.folder))),
      db
        .select({ path: sql<string>`${registeredWorkspaces.root}`, isRepository: sql<boolean>`false` })
        .from(registeredWorkspaces)
        .innerJoin(projects, eq(projects.id, registeredWorkspaces.projectId))
        .where(hasSandbox),
    );
    const pathsOf = (isRepository: boolean) =>
      rows.filter((row) => row.isRepository === isRepository).map(({ path }) => path);
    return { repositories: pathsOf(true), workedInPlace: pathsOf(false) };
  }

  async ask(workspace: WorkspaceRef, destination: string, signal: AbortSignal) {
    const { projectId } = workspace;
    const giveUp = new AbortController();
    const deadline = new Alarm(this.deps.clock);
    deadline.set(limits.hostAnswerMinutes * 60_000, () => giveUp.abort());
    const waiting = AbortSignal.any([signal, giveUp.signal]);
    try {
      const changes = on(this.changes, projectId, { signal: waiting });
      const known = await this.answerTo(projectId, destination);
      if (known === 'allowed' || known === 'declined') return known;
      if (known === 'absent' && !(await this.record(workspace, destination, 'asking'))) return 'unanswered';
      for await (const _ of changes) {
        const answer = await this.answerTo(projectId, destination);
        if (answer !== 'open') return answer === 'allowed' ? answer : 'declined';
      }
    } catch (error) {
      if (!waiting.aborted) throw error;
    } finally {
      deadline.clear();
      giveUp.abort();
    }
    return 'unanswered';
  }

  refused(workspace: WorkspaceRef, { destination, reason }: NetworkRefusal) {
    // These two are on record already.
    if (reason === 'declined' || reason === 'unanswered') return;
    this.record(workspace, destination, reason).catch((error) =>
      this.deps.logger.warn({ err: error }, 'Could not store a refused host'),
    );
  }

  private async answerTo(projectId: string, destination: string) {
    const { settings, hostRequests: requests } = await readSandboxState(this.deps.log.db, projectId);
    if (passesPolicy(settings, destination)) return 'allowed';
    const status = requests.find((request) => request.destination === destination)?.status;
    if (status === 'asking') return 'open';
    return status === 'declined' ? 'declined' : 'absent';
  }

  /** Returns false if the project has as many open questions as it may. An old refusal makes room. */
  private record({ id, projectId, scratchOf }: WorkspaceRef, destination: string, status: HostRequest['status']) {
    return this.deps.log.commit(async (tx) => {
      await lockProject(tx, projectId);
      const all = (await readSandboxState(tx.db, projectId)).hostRequests;
      const earlier = all.find((request) => request.destination === destination);
      if (!earlier && all.length >= limits.hostRequests) {
        const oldest = all.findLast((request) => request.status !== 'asking');
        if (!oldest) return false;
        await tx.db.delete(hostRequests).where(hostRequestIs(projectId, oldest.destination));
      }
      const [task] = await tx.db
        .select({ id: tasks.id })
        .from(tasks)
        .where(eq(tasks.workspaceId, scratchOf?.id ?? id))
        .orderBy(asc(tasks.createdAt))
        .limit(1);
      // An owner may have answered since the caller looked.
      const isDeclined = earlier?.status === 'declined' && status === 'asking';
      const fields = { status: isDeclined ? earlier.status : status, taskId: task?.id ?? null, requestedAt: tx.now };
      await tx.db
        .insert(hostRequests)
        .values({ projectId, destination, ...fields })
        .onConflictDoUpdate({ target: [hostRequests.projectId, hostRequests.destination], set: fields });
      await publishSandboxState(tx, projectId);
      return true;
    });
  }
}
