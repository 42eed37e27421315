import { EventEmitter, once } from 'node:events';
import type { SlotUse, WaitingWork } from '@/domain/capacity';
import type { Db } from '../db/database';
import { type JobPurpose, type RunnerSlots, readJobClaim, type WorkClaim } from './claims';
import { type HolderState, SlotQueue } from './slot-queue';

export interface Slot {
  /** Rejects if the signal is aborted first. */
  granted: Promise<void>;
  isWaiting: boolean;
  setState(state: HolderState): void;
  /** Gives up the slot, or the place in the queue. */
  release(): void;
}

interface Entry extends WorkClaim {
  grant(): void;
  dismiss(): void;
}

interface Job {
  taskId: string;
  purpose: JobPurpose;
  signal: AbortSignal;
  /** Called if no slot is free. */
  onWait?(): Promise<unknown>;
}

interface Pool {
  counts: RunnerSlots['counts'];
  agents: SlotQueue<Entry>;
  jobs: SlotQueue<Entry>;
}

/** A cluster queues its Pods itself. */
const CLUSTER: RunnerSlots = { id: 'cluster', counts: { agents: Infinity, jobs: Infinity } };

const countOf = ({ slots, busy, waiting }: SlotQueue<Entry>): SlotUse => ({ slots, busy, waiting });

/** Each machine's slots: one kind for agents' processes, and one for set-ups and checks. */
export class Slots {
  private readonly server: RunnerSlots;
  /** By machine. */
  private readonly pools = new Map<string, Pool>();
  private readonly changes = new EventEmitter().setMaxListeners(0);
  /** No agent is let in before `open`, so that those that a restart takes up again keep their order. */
  private isOpen = false;

  constructor(
    private readonly db: Db,
    counts: RunnerSlots['counts'],
    /** Otherwise containers share the server's machine, and its slots. */
    private readonly hasCluster = false,
  ) {
    this.server = { id: 'server', counts };
  }

  open() {
    this.isOpen = true;
    for (const { agents, counts } of this.pools.values()) {
      agents.slots = counts.agents;
      this.settle(agents);
    }
  }

  /** `dismiss` is called when the holder is idle and someone else needs its slot. */
  take(claim: WorkClaim, signal: AbortSignal, dismiss = () => {}): Slot {
    const pool = this.poolOf(claim.runner ?? (claim.isInContainer && this.hasCluster ? CLUSTER : this.server));
    const queue = claim.purpose === 'agent' ? pool.agents : pool.jobs;
    const entry: Entry = { ...claim, dismiss, grant() {} };
    const slot: Slot = {
      isWaiting: true,
      granted: new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const giveUp = () => {
          slot.release();
          reject(signal.reason);
        };
        signal.addEventListener('abort', giveUp, { once: true });
        entry.grant = () => {
          signal.removeEventListener('abort', giveUp);
          slot.isWaiting = false;
          resolve();
        };
        queue.add(entry);
      }),
      setState: (state) => {
        if (queue.setState(entry, state)) this.settle(queue);
      },
      release: () => {
        queue.remove(entry);
        this.settle(queue);
      },
    };
    // The caller may have other things to do before it waits.
    slot.granted.catch(() => {});
    this.settle(queue);
    return slot;
  }

  /** `work` must not run another job: it could wait for ever for its own slot. */
  async runJob<Result>({ taskId, purpose, signal, onWait }: Job, work: () => Promise<Result>) {
    const slot = this.take(await readJobClaim(this.db, taskId, purpose), signal);
    try {
      if (slot.isWaiting) await onWait?.();
      await slot.granted;
      return await work();
    } finally {
      slot.release();
    }
  }

  get isAnyWaiting() {
    return this.queues().some(({ waiting }) => waiting > 0);
  }

  count() {
    return this.countOn(this.server);
  }

  countOn(machine: RunnerSlots) {
    const { agents, jobs } = this.poolOf(machine);
    return { agents: countOf(agents), jobs: countOf(jobs) };
  }

  /** Of every project. */
  listWaiting(): { projectId: string; title: string; work: WaitingWork }[] {
    return this.queues().flatMap((queue) =>
      queue.line().map(({ projectId, title, purpose, taskId, workspaceId, sessionId }, index) => ({
        projectId,
        title,
        work: { purpose, taskId, workspaceId, sessionId, position: index + 1 },
      })),
    );
  }

  onChange(listener: () => void) {
    this.changes.on('change', listener);
  }

  nextChange(signal: AbortSignal) {
    return once(this.changes, 'change', { signal });
  }

  private queues() {
    return [...this.pools.values()].flatMap(({ agents, jobs }) => [agents, jobs]);
  }

  /** A runner may have been started anew with other counts. */
  private poolOf({ id, counts }: RunnerSlots) {
    const pool = this.pools.get(id) ?? { counts, agents: new SlotQueue<Entry>(0), jobs: new SlotQueue<Entry>(0) };
    this.pools.set(id, pool);
    pool.counts = counts;
    pool.agents.slots = this.isOpen ? counts.agents : 0;
    pool.jobs.slots = counts.jobs;
    return pool;
  }

  private settle(queue: SlotQueue<Entry>) {
    const { admitted, dismissed } = queue.settle();
    for (const entry of admitted) entry.grant();
    for (const entry of dismissed) entry.dismiss();
    this.changes.emit('change');
  }
}
