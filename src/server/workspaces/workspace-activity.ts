import { EventEmitter } from 'node:events';
import type { WorkspaceFrame } from '@/domain/workspace';

/** Who is using each workspace right now: people with a panel open, and the processes of agents and checks. */
export class WorkspaceActivity {
  private readonly viewers = new EventEmitter().setMaxListeners(0);
  private readonly processes = new Map<string, Set<Promise<void>>>();
  private readonly standing = new Map<string, WorkspaceFrame>();

  tell(workspaceId: string, frame: WorkspaceFrame) {
    this.viewers.emit(workspaceId, frame);
  }

  /** Tells those who join later too, until it is called with null. */
  show(workspaceId: string, frame: WorkspaceFrame | null) {
    if (!frame) return void this.standing.delete(workspaceId);
    this.standing.set(workspaceId, frame);
    this.tell(workspaceId, frame);
  }

  /** Frames from now on. A reader that falls behind gets only the latest of each type. */
  watch(workspaceId: string, signal: AbortSignal): AsyncIterable<WorkspaceFrame> {
    const unread = new Map<string, WorkspaceFrame>();
    let wake = () => {};
    const listener = (frame: WorkspaceFrame) => {
      unread.set(frame.type, frame);
      wake();
    };
    const shown = this.standing.get(workspaceId);
    if (shown) listener(shown);
    if (!signal.aborted) this.viewers.on(workspaceId, listener);
    signal.addEventListener('abort', () => {
      this.viewers.off(workspaceId, listener);
      wake();
    });
    return (async function* () {
      while (!signal.aborted) {
        const [frame] = unread.values();
        if (frame && unread.delete(frame.type)) yield frame;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
    })();
  }

  /** Marks a process as working in the workspace, until the returned function is called. */
  markInUse(workspaceId: string) {
    const users = this.processes.get(workspaceId) ?? new Set();
    let leave = () => {};
    const ended = new Promise<void>((resolve) => (leave = resolve));
    this.processes.set(workspaceId, users.add(ended));
    return () => {
      if (users.delete(ended) && users.size === 0) this.processes.delete(workspaceId);
      leave();
    };
  }

  processesEnded(workspaceId: string) {
    return Promise.all(this.processes.get(workspaceId) ?? []);
  }

  hasViewers(workspaceId: string) {
    return this.viewers.listenerCount(workspaceId) > 0;
  }

  hasProcesses(workspaceId: string) {
    return this.processes.has(workspaceId);
  }

  isEmpty(workspaceId: string) {
    return !this.hasViewers(workspaceId) && !this.hasProcesses(workspaceId);
  }
}
