import { asc, desc, eq } from 'drizzle-orm';
import { type SandboxSettings, type SandboxState, sandboxOff } from '@/domain/sandbox';
import { type Db, only } from '../db/database';
import { hostRequests } from '../db/schema/sandbox';
import { projects } from '../db/schema/team';
import type { Tx } from '../live/event-log';
import { projectStream } from '../live/stream';

export async function readSandboxSettings(db: Db, projectId: string): Promise<SandboxSettings> {
  const { sandbox } = only(
    await db.select({ sandbox: projects.sandbox }).from(projects).where(eq(projects.id, projectId)),
  );
  return { ...sandboxOff, ...sandbox };
}

export async function readSandboxState(db: Db, projectId: string): Promise<SandboxState> {
  const rows = await db
    .select()
    .from(hostRequests)
    .where(eq(hostRequests.projectId, projectId))
    .orderBy(desc(hostRequests.requestedAt), desc(hostRequests.destination));
  return {
    settings: await readSandboxSettings(db, projectId),
    hostRequests: rows.map(({ destination, status, taskId, requestedAt }) => ({
      destination,
      status,
      taskId,
      requestedAt: requestedAt.toISOString(),
    })),
  };
}

/** The caller holds the project's lock. */
export async function publishSandboxState(tx: Tx, projectId: string) {
  const sandbox = await readSandboxState(tx.db, projectId);
  tx.emit(projectStream(projectId), { type: 'sandbox.put', sandbox });
  tx.raise('sandbox_changed', { projectId });
  return sandbox;
}

/** For first-run set-up, after which the owner's browser opens that project. */
export async function switchOnForFirstProject(tx: Tx) {
  const { id, sandbox } = only(
    await tx.db.select().from(projects).orderBy(asc(projects.createdAt)).limit(1).for('no key update'),
  );
  await tx.db
    .update(projects)
    .set({ sandbox: { ...sandboxOff, ...sandbox, isOn: true } })
    .where(eq(projects.id, id));
  await publishSandboxState(tx, id);
}
