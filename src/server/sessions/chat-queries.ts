import { type Actor, requireReader } from '@/domain/access';
import { limits } from '@/domain/limits';
import type { ChatSnapshot } from '@/domain/live';
import type { ChatAddress, TranscriptInput } from '@/domain/session-input';
import { type Db, readTogether } from '../db/database';
import type { EventLog } from '../live/event-log';
import { type FollowOptions, follow } from '../live/follow';
import { chatStream } from '../live/stream';
import { findSession, requireSession, sessionView } from './chat';
import { readQueue } from './queue';
import { readOpenRequests, readPage } from './transcript';

/** Reading a chat never changes it: nothing here can resume a session. */
export class ChatQueries {
  constructor(private readonly log: EventLog) {}

  async transcript(actor: Actor, input: TranscriptInput) {
    requireReader(actor, input.taskId);
    return readTogether(this.log.db, async (db) => {
      const session = await findSession(db, actor.projectId, input);
      if (!session) return { sessionId: null, messages: [], queue: [] };
      return {
        sessionId: session.id,
        messages: await readPage(db, session.id, input),
        queue: await readQueue(db, session.id),
      };
    });
  }

  async follow(actor: Actor, address: Required<ChatAddress>, options: FollowOptions) {
    requireReader(actor, address.taskId);
    const readSnapshot = async (db: Db): Promise<ChatSnapshot> => ({
      session: sessionView(await requireSession(db, actor.projectId, address)),
      queue: await readQueue(db, address.sessionId),
      messages: await readPage(db, address.sessionId, { limit: limits.transcriptPage }),
      requests: await readOpenRequests(db, address.sessionId),
    });
    return follow(
      this.log,
      chatStream(await requireSession(this.log.db, actor.projectId, address)),
      readSnapshot,
      options,
    );
  }
}
