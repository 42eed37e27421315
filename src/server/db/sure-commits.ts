import type { Sql, TransactionSql } from 'postgres';
import { newId } from '@/common/id';
import { outageOf, retryDuringOutage } from './failure';

type Work = (transaction: TransactionSql) => unknown;

/**
 * A connection that breaks during COMMIT leaves open whether it happened. Taken for a failure, a stored change would be
 * made again, or never acted on. So a transaction that wrote leaves a mark, which is looked up once the database is back.
 */
export async function makeCommitsSure(client: Sql, closing: AbortSignal) {
  await client`create table if not exists commit_marks (slot integer primary key, mark text not null)`;
  const { begin } = client;
  /** A slot is held until its transaction's fate is known, so the table has a row for each that ran at once. */
  const freeSlots: number[] = [];
  let slots = 0;

  async function surely(options: string, work: Work) {
    const mark = newId('commit');
    let done: { slot: number; result: unknown } | undefined;
    try {
      return await begin(options, async (transaction) => {
        const result = await work(transaction);
        done = { slot: freeSlots.pop() ?? slots++, result };
        await transaction.unsafe(`do $$ begin if pg_current_xact_id_if_assigned() is not null then
          insert into commit_marks values (${done.slot}, '${mark}') on conflict (slot) do update set mark = excluded.mark;
        end if; end $$`);
        return result;
      });
    } catch (error) {
      if (!done || !outageOf(error) || (await markIn(done.slot)) !== mark) throw error;
      return done.result;
    } finally {
      if (done) freeSlots.push(done.slot);
    }
  }

  /** A write, because unlike a read it waits for a transaction that is still committing. */
  async function markIn(slot: number) {
    const [row] = await retryDuringOutage(
      closing,
      () => client`
        insert into commit_marks values (${slot}, '') on conflict (slot) do update set slot = excluded.slot returning mark`,
    );
    return row?.mark;
  }

  Object.assign(client, {
    begin: (...call: [Work] | [string, Work]) => (call.length === 1 ? surely('', ...call) : surely(...call)),
  });
}
