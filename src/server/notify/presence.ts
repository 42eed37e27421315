import { EventEmitter, once } from 'node:events';
import { Alarm, type Clock } from '@/common/clock';
import { type Actor, requireRole } from '@/domain/access';
import { type PresenceFrame, TYPING_MS, type Visit } from '@/domain/presence';
import type { Db } from '../db/database';
import { findTaskRow } from '../tasks/task-row';

interface Page {
  projectId: string;
  userId: string;
  taskId: string | null;
  /** Set while its person types. */
  typing: Alarm;
}

/** Who has which task on their screen. A page is present for as long as its subscription lasts, and nothing is stored. */
export class Presence {
  private readonly pages = new Set<Page>();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  isLookingAt(userId: string, taskId: string) {
    return [...this.pages].some((page) => page.userId === userId && page.taskId === taskId);
  }

  /** Sends everyone's visits whenever they differ from the last that it sent, so a slow reader only skips some. */
  async *follow(actor: Actor, taskId: string | null, signal: AbortSignal): AsyncGenerator<PresenceFrame> {
    requireRole(actor, 'viewer');
    const { projectId, userId } = actor;
    if (taskId) await findTaskRow(this.db, projectId, taskId);
    signal.throwIfAborted();
    const page = { projectId, userId, taskId, typing: new Alarm(this.clock) };
    this.pages.add(page);
    this.changes.emit(projectId);
    signal.addEventListener('abort', () => {
      page.typing.clear();
      this.pages.delete(page);
      this.changes.emit(projectId);
    });
    for (let sent = ''; ; ) {
      const visits = this.visitsIn(projectId);
      if (JSON.stringify(visits) === sent) await once(this.changes, projectId, { signal });
      else {
        sent = JSON.stringify(visits);
        yield { type: 'visits', visits };
      }
    }
  }

  async type(actor: Actor, taskId: string, isTyping: boolean) {
    requireRole(actor, 'member');
    const { projectId, userId } = actor;
    await findTaskRow(this.db, projectId, taskId);
    for (const page of this.pages) {
      if (page.userId !== userId || page.taskId !== taskId) continue;
      if (isTyping) page.typing.set(TYPING_MS, () => this.changes.emit(projectId));
      else page.typing.clear();
    }
    this.changes.emit(projectId);
  }

  private visitsIn(projectId: string) {
    const visits = new Map<string, Visit>();
    for (const { userId, taskId, typing, ...page } of this.pages) {
      const key = `${userId} ${taskId}`;
      if (page.projectId === projectId && !visits.get(key)?.isTyping) {
        visits.set(key, { userId, taskId, isTyping: typing.isSet });
      }
    }
    return [...visits.values()];
  }
}
