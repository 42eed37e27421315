import { EventEmitter, once } from 'node:events';
import type { Clock } from '@/common/clock';
import type { SignInProgress } from '@/domain/agent-account';
import { messageOf } from '@/domain/error';
import type { HostProcess } from '@/host/host';
import { SignInConnection } from '../acp/sign-in-connection';
import type { FollowOptions } from '../live/follow';

/** A sign-in that the agent carries out itself, sending the person to a page with a code. */
export class LinkSignIn {
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private progress: SignInProgress = { type: 'progress', link: null, outcome: null };

  constructor(
    private readonly child: HostProcess,
    clock: Clock,
    methodId: string,
  ) {
    const connection = new SignInConnection(child, clock, (link) => this.update({ link }));
    void connection
      .initialize()
      .then(() => connection.authenticate(methodId))
      .then(
        () => this.update({ outcome: { isSignedIn: true } }),
        (error) => this.update({ outcome: { isSignedIn: false, cause: messageOf(error) } }),
      );
  }

  get isSignedIn() {
    return this.progress.outcome?.isSignedIn === true;
  }

  /** Each frame is the whole state, so one who reconnects needs no cursor. */
  async *follow({ signal }: FollowOptions): AsyncGenerator<SignInProgress> {
    for (;;) {
      const { progress } = this;
      yield progress;
      if (progress.outcome) return;
      if (progress === this.progress) await once(this.changes, 'change', { signal });
    }
  }

  async close() {
    await this.child.end();
  }

  private update(change: Partial<SignInProgress>) {
    this.progress = { ...this.progress, ...change };
    this.changes.emit('change');
  }
}
