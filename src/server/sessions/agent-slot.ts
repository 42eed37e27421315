import { Alarm, type Clock } from '@/common/clock';
import type { WorkClaim } from '../capacity/claims';
import type { HolderState } from '../capacity/slot-queue';
import type { Slot, Slots } from '../capacity/slots';

/** A person who resumed a chat without a message gets this long to write one. */
const FIRST_MESSAGE_MS = 120_000;

/** What the stored session says of its agent. `asking` has ended its turn on a question. */
export type AgentActivity = Exclude<HolderState, 'leaving'>;

/** A runtime's slot. It tells the queue whether the agent counts, and whether it can be ended to make room. */
export class AgentSlot {
  private readonly slot: Slot;
  private readonly firstMessage: Alarm;
  private activity: AgentActivity = 'working';
  private hasHadTurn = false;
  private isPermissionOpen = false;

  constructor(
    deps: { slots: Slots; clock: Clock },
    claim: WorkClaim,
    private readonly disposal: AbortSignal,
    dismiss: () => void,
  ) {
    this.firstMessage = new Alarm(deps.clock);
    this.slot = deps.slots.take(claim, disposal, dismiss);
    disposal.addEventListener('abort', () => {
      this.firstMessage.clear();
      this.slot.setState('leaving');
    });
  }

  get granted() {
    return this.slot.granted;
  }

  /** Call it only once the agent is ready. */
  setActivity(activity: AgentActivity) {
    this.activity = activity;
    this.hasHadTurn ||= activity === 'working';
    if (this.hasHadTurn) this.firstMessage.clear();
    else this.firstMessage.set(FIRST_MESSAGE_MS, () => this.report());
    this.report();
  }

  setPermissionOpen(isOpen: boolean) {
    this.isPermissionOpen = isOpen;
    this.report();
  }

  release() {
    this.slot.release();
  }

  private report() {
    if (this.disposal.aborted) return;
    if (this.isPermissionOpen) this.slot.setState('asking');
    else this.slot.setState(this.activity === 'idle' && this.firstMessage.isSet ? 'working' : this.activity);
  }
}
