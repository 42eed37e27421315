import { eq } from 'drizzle-orm';
import type { Logger } from 'pino';
import { installation } from '@/common/installation';
import { KeyedQueue } from '@/common/keyed-queue';
import { digest } from '@/common/secret';
import { AppError } from '@/domain/error';
import { shortened } from '@/domain/storable';
import type { Host, RunnerEvent } from '@/host/host';
import { runners } from '../db/schema/runners';
import type { EventLog } from '../live/event-log';

type RunnerRow = typeof runners.$inferSelect;

/** Lets runners in, and keeps what is stored of each true. */
export class RunnerGate {
  /** By runner. */
  private readonly projects = new Map<string, string>();
  private isRecovered = false;
  private readonly writes = new KeyedQueue();

  constructor(private readonly deps: { log: EventLog; logger: Logger; host: Host }) {
    deps.log.after('runner_added', ({ projectId, runnerId }) => {
      this.projects.set(runnerId, projectId);
      deps.host.runners.add(runnerId, { isExpected: false });
    });
    deps.log.after('runner_revoked', ({ runnerId }) => {
      this.projects.delete(runnerId);
      deps.host.runners.revoke(runnerId);
    });
    deps.host.runners.onEvent((event) => this.storeEvent(event));
  }

  async recover() {
    const { log, host } = this.deps;
    for (const { id, projectId, machine } of await log.db.select().from(runners)) {
      this.projects.set(id, projectId);
      host.runners.add(id, { isExpected: machine !== null });
    }
    this.isRecovered = true;
  }

  /** Whether any of the project's work can run elsewhere than on the server, which then need not have all that it takes. */
  hasOtherMachines = (projectId: string) =>
    this.deps.host.runners.containers() !== null || [...this.projects.values()].includes(projectId);

  drain() {
    return this.writes.drain();
  }

  /** Returns the id of the runner, or the container, with that token. */
  async identify(token = '', version = 'unknown') {
    const { log, host } = this.deps;
    if (!this.isRecovered) throw new AppError('unavailable', 'The server is starting.');
    const findRunner = async () =>
      (
        await log.db
          .select({ id: runners.id })
          .from(runners)
          .where(eq(runners.tokenHash, digest(token)))
      )[0]?.id;
    const id = host.runners.findContainer(token) ?? (await findRunner());
    if (!id)
      throw new AppError('unauthorized', 'The server knows no runner with this token. It is wrong, or was revoked.');
    if (version === installation.version) return id;

    const refusedVersion = shortened(version, 40);
    host.runners.turnAway(id);
    await this.store(id, { refusedVersion });
    throw new AppError(
      'precondition',
      `This runner has Taskproof ${refusedVersion}, and the server has ${installation.version}. Install the same on both.`,
    );
  }

  private storeEvent(event: RunnerEvent) {
    const { lastContactAt } = this.deps.host.runners.stateOf(event.id);
    const fields: Partial<RunnerRow> = lastContactAt ? { lastContactAt } : {};
    if (event.type === 'connected') {
      Object.assign(fields, { machine: { ...event.machine, version: installation.version }, refusedVersion: null });
    }
    this.store(event.id, fields).catch((error) =>
      this.deps.logger.warn({ err: error, runnerId: event.id }, 'Could not store a runner’s state'),
    );
  }

  private store(id: string, fields: Partial<RunnerRow>) {
    return this.writes.run(id, () =>
      this.deps.log.commit(async (tx) => {
        const [row] = await tx.db
          .update(runners)
          .set({ ...fields, id })
          .where(eq(runners.id, id))
          .returning();
        if (row) tx.raise('runners_changed', { projectId: row.projectId });
      }),
    );
  }
}
