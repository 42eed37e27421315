import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { Alarm, type Clock } from '@/common/clock';
import { hasEnded, isCallUpdate } from '../acp/agent-update';

/** The protocol marks no end of work outside a turn, so it has ended once nothing is open and the agent is this quiet. */
export const AFTER_TURN_QUIET_MS = 5000;
/** The shorter wait, for work that was told to stop or has had no output. */
export const SHORT_QUIET_MS = 1000;

interface WatchDeps {
  clock: Clock;
  onBegin(): void;
  /** Called before the first thing that the agent says, does or asks in this work. */
  onFirstOutput(): void;
  /** Whether something other than a tool call keeps the work open, such as a request. */
  isHeldOpen(): boolean;
}

interface Work {
  hasOutput: boolean;
  /** The agent announced this work, and so will announce its end too. */
  isAnnounced: boolean;
  isStopping: boolean;
  openCalls: Set<string>;
  waiters: (() => void)[];
}

/** Tells when an agent begins to work outside a turn, and when it has done. */
export class AfterTurnWatch {
  private readonly quiet: Alarm;
  /** The calls since the latest prompt. More news of one, such as a server's output, is not new work. */
  private readonly knownCalls = new Set<string>();
  private work: Work | null = null;

  constructor(private readonly deps: WatchDeps) {
    this.quiet = new Alarm(deps.clock);
  }

  get isWorking() {
    return this.work !== null;
  }

  /** Resolves once the agent is not working outside a turn. */
  async ended() {
    await new Promise<void>((resolve) => (this.work ? this.work.waiters.push(resolve) : resolve()));
  }

  /** A prompt takes over whatever the agent was doing. */
  beginTurn() {
    this.knownCalls.clear();
    this.end();
  }

  seeInTurn(update: SessionUpdate) {
    if (isCallUpdate(update)) this.knownCalls.add(update.toolCallId);
  }

  seeAfterTurn(update: SessionUpdate) {
    if (!this.isNewWork(update) && !(isCallUpdate(update) && this.work?.openCalls.has(update.toolCallId))) return;
    const { openCalls } = this.beginOutput();
    if (isCallUpdate(update)) {
      this.knownCalls.add(update.toolCallId);
      if (hasEnded(update)) openCalls.delete(update.toolCallId);
      else openCalls.add(update.toolCallId);
    }
    this.waitForQuiet();
  }

  seeRequest() {
    this.beginOutput();
    this.waitForQuiet();
  }

  seeOwnWork(event: 'began' | 'ended') {
    if (event === 'ended') this.end();
    else this.begin().isAnnounced = true;
  }

  /** A background command ended. It may have changed files without any update, and the agent may now go on. */
  seeBackgroundWorkEnd() {
    this.begin();
    this.waitForQuiet();
  }

  stop() {
    if (this.work) this.work.isStopping = true;
    this.waitForQuiet();
  }

  /** Restarts the timer that ends the work once the agent has been quiet. */
  waitForQuiet() {
    const { work } = this;
    if (!work) return;
    this.quiet.set(work.hasOutput && !work.isStopping ? AFTER_TURN_QUIET_MS : SHORT_QUIET_MS, () => {
      if (!work.isAnnounced && work.openCalls.size === 0 && !this.deps.isHeldOpen()) this.end();
    });
  }

  end() {
    this.quiet.clear();
    for (const resolve of this.work?.waiters ?? []) resolve();
    this.work = null;
  }

  private begin() {
    if (this.work) return this.work;
    this.work = { hasOutput: false, isAnnounced: false, isStopping: false, openCalls: new Set(), waiters: [] };
    this.deps.onBegin();
    return this.work;
  }

  private beginOutput() {
    const work = this.begin();
    if (!work.hasOutput) this.deps.onFirstOutput();
    work.hasOutput = true;
    return work;
  }

  private isNewWork(update: SessionUpdate) {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk':
        return update.content.type !== 'text' || update.content.text.trim() !== '';
      // A bare update can be of a command from any earlier turn, which may never end.
      case 'tool_call':
        return !this.knownCalls.has(update.toolCallId);
      default:
        return update.sessionUpdate === 'plan';
    }
  }
}
