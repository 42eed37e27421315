import { EventEmitter, once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { and, asc, countDistinct, eq, isNotNull } from 'drizzle-orm';
import { installation } from '@/common/installation';
import { type Actor, requireRole } from '@/domain/access';
import type { Runner, RunnerOverview } from '@/domain/runner';
import type { Host } from '@/host/host';
import type { Slots } from '../capacity/slots';
import { runners } from '../db/schema/runners';
import { tasks } from '../db/schema/tasks';
import { placementId, workspaces } from '../db/schema/workspaces';
import type { EventLog } from '../live/event-log';

/** Slots change with every agent and check, and each overview costs two queries. */
const LEAST_PAUSE_MS = 250;

export class RunnerQueries {
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(private readonly deps: { log: EventLog; host: Host; slots: Slots }) {
    const announce = () => this.changes.emit('change');
    deps.log.after('runners_changed', announce);
    deps.slots.onChange(announce);
  }

  /** Members choose a label for a task, so they see this too. */
  async overview(actor: Actor): Promise<RunnerOverview> {
    requireRole(actor, 'member');
    const { log, host, slots } = this.deps;
    const rows = await log.db
      .select()
      .from(runners)
      .where(eq(runners.projectId, actor.projectId))
      .orderBy(asc(runners.name));
    const counts = await this.countWorkspaces(actor.projectId);
    const viewOf = ({
      id,
      name,
      labels,
      isDraining,
      machine,
      refusedVersion,
      ...row
    }: (typeof rows)[number]): Runner => {
      const { status, lastContactAt } = host.runners.stateOf(id);
      return {
        id,
        name,
        labels,
        status: machine ? status : 'new',
        isDraining,
        lastContactAt: status === 'connected' ? null : ((lastContactAt ?? row.lastContactAt)?.toISOString() ?? null),
        machine,
        refusedVersion,
        load: machine && status !== 'away' ? slots.countOn({ id, counts: machine.slots }) : null,
        workspaces: counts.get(id) ?? 0,
      };
    };
    return { runners: rows.map(viewOf), serverVersion: installation.version, containers: host.runners.containers() };
  }

  async *follow(actor: Actor, signal: AbortSignal): AsyncGenerator<{ type: 'overview'; overview: RunnerOverview }> {
    let hasChanged = false;
    const note = () => {
      hasChanged = true;
    };
    this.changes.on('change', note);
    try {
      for (let sent: RunnerOverview | undefined; ; ) {
        hasChanged = false;
        const overview = await this.overview(actor);
        if (!isDeepStrictEqual(overview, sent)) yield { type: 'overview', overview };
        sent = overview;
        await pause(LEAST_PAUSE_MS, null, { signal });
        if (!hasChanged) await once(this.changes, 'change', { signal });
      }
    } finally {
      this.changes.off('change', note);
    }
  }

  private async countWorkspaces(projectId: string) {
    const rows = await this.deps.log.db
      .select({ id: placementId, total: countDistinct(workspaces.id) })
      .from(workspaces)
      .innerJoin(tasks, and(eq(tasks.workspaceId, workspaces.id), eq(tasks.archived, false)))
      .where(and(eq(workspaces.projectId, projectId), isNotNull(workspaces.placement)))
      .groupBy(placementId);
    return new Map(rows.map(({ id, total }) => [id, total]));
  }
}
