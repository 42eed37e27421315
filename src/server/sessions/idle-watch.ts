import { Alarm, type Clock } from '@/common/clock';
import { markRaceDue, updateSession } from './chat';
import type { TranscriptWriter } from './transcript-writer';
import { releaseIfIdle } from './turns';

export const SILENCE_MS = 120_000;

/** Tells the chat when a working agent has gone silent, and releases one that has been idle for long. */
export class IdleWatch {
  private readonly idle: Alarm;
  private readonly silence: Alarm;
  private isIdle = false;
  private isSilent = false;

  constructor(
    private readonly deps: { clock: Clock; idleMs: number },
    private readonly writer: TranscriptWriter,
  ) {
    this.idle = new Alarm(deps.clock);
    this.silence = new Alarm(deps.clock);
  }

  /** Restarts the timer after any activity. It does not run while the agent waits for a person's answer. */
  restart(activity: 'working' | 'asking' | 'idle') {
    this.stop();
    this.setSilent(false);
    this.isIdle = activity === 'idle';
    if (activity === 'working') this.silence.set(SILENCE_MS, () => this.setSilent(true));
    if (this.isIdle) this.idle.set(this.deps.idleMs, () => this.release());
  }

  stop() {
    this.idle.clear();
    this.silence.clear();
  }

  private release() {
    return this.writer.commit(async (chat) => {
      // Something may have happened while this waited for the database.
      if (this.isIdle && !this.idle.isSet) await releaseIfIdle(chat);
    });
  }

  private setSilent(silent: boolean) {
    if (this.isSilent === silent) return;
    this.isSilent = silent;
    void this.writer.commit(async (chat) => {
      await updateSession(chat, { silent });
      markRaceDue(chat);
    });
  }
}
