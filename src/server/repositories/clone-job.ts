import { newId } from '@/common/id';
import type { Clone, CloneState } from '@/domain/repository-remote';

/** One try at cloning, which any number of callers can follow. It does not outlive the server. */
export class CloneJob {
  readonly abort = new AbortController();
  clone: Clone = { id: newId('clone'), revision: 0, status: 'running', stage: 'connecting', percent: 0 };
  /** Resolves at the next change. */
  changed: Promise<void>;
  /** It never rejects. */
  readonly ended: Promise<Clone>;
  private announce = () => {};

  constructor(
    readonly projectId: string,
    readonly key: string,
    work: (job: CloneJob) => Promise<CloneState>,
  ) {
    this.changed = this.nextChange();
    this.ended = work(this).then((state) => this.report(state));
  }

  report(state: CloneState) {
    const { id, revision } = this.clone;
    const { announce } = this;
    this.clone = { ...state, id, revision: revision + 1 };
    this.changed = this.nextChange();
    announce();
    return this.clone;
  }

  private nextChange() {
    return new Promise<void>((resolve) => {
      this.announce = resolve;
    });
  }
}
