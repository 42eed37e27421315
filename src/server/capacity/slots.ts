import { EventEmitter, once } from 'node:events';
import type { SlotUse, WaitingWork } from '@/domain/capacity';
import type { Db } from '../db/database';
import { type JobPurpose, readJobClaim, type WorkClaim } from './claims';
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

/** The host's slots: one kind for agents' processes, and one for set-ups and checks. */
export class Slots {
  /** No agent is let in before `open`, so that those that a restart takes up again keep their order. */
  private readonly agents = new SlotQueue<Entry>(0);
  private readonly jobs: SlotQueue<Entry>;
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly db: Db,
    private readonly counts: { agents: number; jobs: number },
  ) {
    this.jobs = new SlotQueue(counts.jobs);
  }

  open() {
    this.agents.slots = this.counts.agents;
    this.settle(this.agents);
  }

  /** `dismiss` is called when the holder is idle and someone else needs its slot. */
  take(claim: WorkClaim, signal: AbortSignal, dismiss = () => {}): Slot {
    const queue = claim.purpose === 'agent' ? this.agents : this.jobs;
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
    return this.agents.waiting + this.jobs.waiting > 0;
  }

  count() {
    const countOf = ({ slots, busy, waiting }: SlotQueue<Entry>): SlotUse => ({ slots, busy, waiting });
    return { agents: countOf(this.agents), jobs: countOf(this.jobs) };
  }

  /** Of every project. */
  listWaiting(): { projectId: string; title: string; work: WaitingWork }[] {
    return [this.agents, this.jobs].flatMap((queue) =>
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

  private settle(queue: SlotQueue<Entry>) {
    const { admitted, dismissed } = queue.settle();
    for (const entry of admitted) entry.grant();
    for (const entry of dismissed) entry.dismiss();
    this.changes.emit('change');
  }
}
