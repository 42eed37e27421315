/** A claim that has been passed this often is no longer held back for being new work. */
export const MOST_PASSES = 10;

export interface SlotClaim {
  /** Slots are shared evenly between those who have work. */
  person: string;
  taskId: string;
  parentTaskId: string | null;
  /** Work that is under way goes before new work. */
  goesFirst: boolean;
  /** Lower is older. It comes from stored data, so that a restart gives the same order. */
  rank: number;
  /** It has a deadline that is already running. */
  neverWaits: boolean;
}

/**
 * What a holder does. `idle` can be asked to leave, and is then `leaving` until it is gone. `asking` waits for a person,
 * and does not count.
 */
export type HolderState = 'working' | 'idle' | 'leaving' | 'asking';

/** Decides who gets one kind of slot. It does no I/O: after each change, the caller acts on what `settle` returns. */
export class SlotQueue<Claim extends SlotClaim> {
  /** With how often each was passed, in the order of arrival. */
  private readonly waiters = new Map<Claim, number>();
  /** In the order of their last change of state, so the first idle one has been idle longest. */
  private readonly holders = new Map<Claim, HolderState>();

  constructor(public slots: number) {}

  get busy() {
    return this.counted().length;
  }

  get waiting() {
    return this.waiters.size;
  }

  add(claim: Claim) {
    this.waiters.set(claim, 0);
  }

  remove(claim: Claim) {
    this.waiters.delete(claim);
    this.holders.delete(claim);
  }

  /** Returns whether that changed anything. */
  setState(claim: Claim, state: HolderState) {
    const before = this.holders.get(claim);
    if (before === undefined || before === state || (before === 'leaving' && state === 'idle')) return false;
    this.holders.delete(claim);
    this.holders.set(claim, state);
    return true;
  }

  /** Admits all who may start now, and picks the idle holders that must make room for the rest. */
  settle() {
    const admitted: Claim[] = [];
    for (let next = this.next(); next; next = this.next()) {
      this.waiters.delete(next);
      this.holders.set(next, 'working');
      for (const [claim, passes] of this.waiters) this.waiters.set(claim, passes + 1);
      admitted.push(next);
    }
    const lacking = this.waiting === 0 ? 0 : this.waiting + this.busy - this.slots - this.holdersIn('leaving').length;
    const dismissed = this.holdersIn('idle').slice(0, Math.max(0, lacking));
    for (const claim of dismissed) this.setState(claim, 'leaving');
    return { admitted, dismissed };
  }

  /** The waiters, in the order in which they would get in if nobody came or left. */
  line() {
    const held = new Map<string, number>();
    /** Returns how many the person had before. */
    const countFor = ({ person }: Claim) => {
      const before = held.get(person) ?? 0;
      held.set(person, before + 1);
      return before;
    };
    for (const claim of this.counted()) countFor(claim);
    return [...this.waiters]
      .map(([claim, passes]) => ({ claim, group: claim.goesFirst || passes >= MOST_PASSES ? 0 : 1 }))
      .sort((a, b) => a.group - b.group || a.claim.rank - b.claim.rank)
      .map(({ claim }) => ({ claim, slotsBefore: countFor(claim) }))
      .sort((a, b) => a.slotsBefore - b.slotsBefore)
      .map(({ claim }) => claim);
  }

  private next() {
    if (this.waiting === 0) return undefined;
    const holders = this.counted();
    const line = this.line();
    if (holders.length < this.slots) return line[0];
    const tasks = new Set(holders.map(({ taskId }) => taskId));
    const parents = new Set(holders.map(({ parentTaskId }) => parentTaskId));
    // A parent may keep its slot until its subtasks end, so one of them at a time must be able to run.
    const holdsUpParent = ({ parentTaskId }: Claim) =>
      parentTaskId !== null && tasks.has(parentTaskId) && !parents.has(parentTaskId);
    return line.find((claim) => claim.neverWaits || holdsUpParent(claim));
  }

  private counted() {
    return this.holdersIn('working', 'idle', 'leaving');
  }

  private holdersIn(...states: HolderState[]) {
    return [...this.holders].filter(([, state]) => states.includes(state)).map(([claim]) => claim);
  }
}
