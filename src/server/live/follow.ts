import { and, asc, between, eq } from 'drizzle-orm';
import { limits } from '@/domain/limits';
import type { Frame } from '@/domain/live';
import { type Db, readTogether } from '../db/database';
import { events, streams } from '../db/schema/live';
import { type EventLog, RETAINED_EVENTS } from './event-log';
import type { Stream } from './stream';
import type { Broadcast } from './stream-coalescer';

const BUFFERED_FRAMES = 1000;
const BACKLOG_PAGE = 25;
const LARGEST_BACKLOG = 2 * limits.transcriptPageBytes;

export interface FollowOptions {
  cursor?: number;
  signal: AbortSignal;
  /** Offered each frame that comes while the reader waits for one. A frame that it takes is not yielded. */
  sendNow?(frame: Broadcast): boolean;
}

/**
 * A snapshot or the backlog since the cursor, then whatever happens. Listening starts before the first read, so
 * nothing falls between the two. A reader that is too slow, or that meets a gap, catches up from the database.
 */
export async function* follow<Snapshot, Event>(
  log: EventLog,
  stream: Stream<Event>,
  readSnapshot: (db: Db) => Promise<Snapshot>,
  options: FollowOptions,
): AsyncGenerator<Frame<Snapshot, Event>> {
  let { cursor } = options;
  let buffer: Broadcast[] = [];
  let isBehind = true;
  let resumeReader: (() => void) | null = null;
  function wake() {
    resumeReader?.();
    resumeReader = null;
  }
  const isNext = (frame: Broadcast) => frame.type !== 'event' || frame.cursor === (cursor ?? 0) + 1;
  options.signal.addEventListener('abort', wake);
  const stopListening = log.hub.listen(stream.id, (frame) => {
    if (resumeReader && isNext(frame) && options.sendNow?.(frame)) {
      if (frame.type === 'event') cursor = frame.cursor;
      return;
    }
    if (buffer.length >= BUFFERED_FRAMES) isBehind = true;
    else buffer.push(frame);
    wake();
  });

  try {
    while (!options.signal.aborted) {
      if (isBehind) {
        isBehind = false;
        buffer = [];
        const spans = log.hub.tails(stream.id);
        for (const frame of await catchUp(log.db, stream, readSnapshot, cursor)) {
          cursor = frame.cursor;
          yield frame;
        }
        yield { type: 'tails', spans };
        continue;
      }
      const frame = buffer.shift();
      if (!frame) {
        await new Promise<void>((resolve) => {
          resumeReader = resolve;
        });
      } else if (frame.type !== 'event') {
        yield frame;
      } else if (isNext(frame)) {
        cursor = frame.cursor;
        yield { ...frame, event: frame.event as Event };
      } else if (frame.cursor > (cursor ?? 0)) {
        isBehind = true;
      }
    }
  } finally {
    stopListening();
    options.signal.removeEventListener('abort', wake);
  }
}

function catchUp<Snapshot, Event>(
  pool: Db,
  stream: Stream<Event>,
  readSnapshot: (db: Db) => Promise<Snapshot>,
  cursor: number | undefined,
) {
  return readTogether(pool, async (db): Promise<Extract<Frame<Snapshot, Event>, { cursor: number }>[]> => {
    const [row] = await db.select({ head: streams.head }).from(streams).where(eq(streams.id, stream.id));
    const head = row?.head ?? 0;
    const snapshotFrames = async () => [{ type: 'snapshot' as const, cursor: head, snapshot: await readSnapshot(db) }];
    if (cursor === undefined || cursor > head || head - cursor > RETAINED_EVENTS) return snapshotFrames();
    const backlog = await readBacklog(db, stream.id, cursor, head);
    if (!backlog) return snapshotFrames();
    return backlog.map(({ sequence, payload }) => ({ type: 'event', cursor: sequence, event: payload as Event }));
  });
}

/** Null if some of it has been pruned, or if it is larger than a snapshot would be. */
async function readBacklog(db: Db, streamId: string, cursor: number, head: number) {
  const backlog: (typeof events.$inferSelect)[] = [];
  let size = 0;
  for (let from = cursor; from < head; from += BACKLOG_PAGE) {
    const page = await db
      .select()
      .from(events)
      .where(and(eq(events.streamId, streamId), between(events.sequence, from + 1, from + BACKLOG_PAGE)))
      .orderBy(asc(events.sequence));
    backlog.push(...page);
    size += JSON.stringify(page).length;
    if (size > LARGEST_BACKLOG) return null;
  }
  return backlog.length === head - cursor ? backlog : null;
}
