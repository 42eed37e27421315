import { and, asc, desc, eq } from 'drizzle-orm';
import { digest } from '@/common/secret';
import { type Actor, requireRole } from '@/domain/access';
import type { Attention, AttentionPage, AttentionTotals, OpenRequest } from '@/domain/attention';
import { noAttention } from '@/domain/attention';
import { limits } from '@/domain/limits';
import type { AttentionInput } from '@/domain/proof-input';
import { type Db, only, readTogether } from '../db/database';
import { attention, attentionTotals } from '../db/schema/proof';
import { messages, sessions } from '../db/schema/sessions';
import { tasks } from '../db/schema/tasks';
import type { EventLog, Tx } from '../live/event-log';
import { projectStream } from '../live/stream';
import { messageView } from '../sessions/transcript';
import { isOpenRequest } from '../tasks/session-conditions';

const DIGITS = noAttention.snapshot.length;
const CACHED_PAGES = 100;

export async function readTotals(db: Db, projectId: string) {
  return (
    (await db.select().from(attentionTotals).where(eq(attentionTotals.projectId, projectId)))[0]?.totals ?? noAttention
  );
}

/** The snapshot is the XOR of the rows' digests, so a row enters and leaves it without a look at the others. */
function counted(totals: AttentionTotals, row: { reason: Attention; digest: string }, sign: 1 | -1): AttentionTotals {
  const { kind } = row.reason;
  return {
    total: totals.total + sign,
    counts: { ...totals.counts, [kind]: totals.counts[kind] + sign },
    snapshot: (BigInt(`0x${totals.snapshot}`) ^ BigInt(`0x${row.digest}`)).toString(16).padStart(DIGITS, '0'),
  };
}

/** The caller holds the task's lock. */
export async function storeAttention(
  tx: Tx,
  task: { id: string; projectId: string; title: string },
  reason: Attention | null,
) {
  const { id: taskId, projectId, title } = task;
  const byTask = eq(attention.taskId, taskId);
  const [old] = await tx.db.select().from(attention).where(byTask);
  const next = reason && { reason, digest: digest(JSON.stringify([taskId, reason])).slice(0, DIGITS) };
  const isSame = old?.digest === next?.digest;
  if (isSame && (!old || old.title === title)) return;

  let { totals } = only(
    await tx.db
      .insert(attentionTotals)
      .values({ projectId, totals: noAttention })
      .onConflictDoUpdate({ target: attentionTotals.projectId, set: { projectId } })
      .returning(),
  );
  if (old) totals = counted(totals, old, -1);
  if (next) totals = counted(totals, next, 1);
  await tx.db.delete(attention).where(byTask);
  if (next) {
    const since = old && isSame ? old.since : tx.now;
    await tx.db
      .insert(attention)
      .values({ ...next, taskId, projectId, title, since, rank: Number(next.reason.kind === 'blocker') });
  }
  await tx.db.update(attentionTotals).set({ totals }).where(eq(attentionTotals.projectId, projectId));
  tx.emit(projectStream(projectId), { type: 'attention.put', attention: totals });
  tx.raise('attention_changed', { projectId });
}

export class AttentionQueries {
  /** A page is kept until some classification changes, so a poll that finds nothing new reads nothing. */
  private readonly pages = new Map<string, Promise<AttentionPage>>();

  constructor(private readonly log: EventLog) {
    log.after('attention_changed', () => this.pages.clear());
  }

  page(actor: Actor, input: AttentionInput) {
    requireRole(actor, 'viewer');
    const key = `${actor.projectId} ${input.offset} ${input.limit}`;
    const known = this.pages.get(key);
    if (known) return known;
    if (this.pages.size >= CACHED_PAGES) this.pages.clear();
    const page = readTogether(this.log.db, (db) => readPage(db, actor.projectId, input));
    this.pages.set(key, page);
    page.catch(() => this.pages.delete(key));
    return page;
  }

  /** Longest waiting first. */
  async requests(actor: Actor): Promise<OpenRequest[]> {
    requireRole(actor, 'viewer');
    const rows = await this.log.db
      .select({
        message: messages,
        taskId: tasks.id,
        title: tasks.title,
        sessionId: sessions.id,
        agentName: sessions.agentName,
      })
      .from(messages)
      .innerJoin(sessions, eq(sessions.id, messages.sessionId))
      .innerJoin(tasks, eq(tasks.id, sessions.taskId))
      .where(and(eq(messages.projectId, actor.projectId), isOpenRequest))
      .orderBy(asc(messages.createdAt))
      .limit(limits.largestAttentionPage);
    return rows.map((row) => ({ ...row, message: messageView(row.message) }));
  }
}

async function readPage(db: Db, projectId: string, { offset, limit }: AttentionInput): Promise<AttentionPage> {
  const rows = await db
    .select()
    .from(attention)
    .where(eq(attention.projectId, projectId))
    .orderBy(asc(attention.rank), desc(attention.since), asc(attention.taskId))
    .offset(offset)
    .limit(limit);
  const items = rows.map(({ taskId, title, reason, since }) => ({
    task_id: taskId,
    title,
    attention: reason,
    since: since.toISOString(),
  }));
  return { items, ...(await readTotals(db, projectId)), offset, limit };
}
