import type { Sql, TransactionSql } from 'postgres';
import { newId } from '@/common/id';
import { outageOf, retryDuringOutage } from './failure';

type Work = (transaction: TransactionSql) => unknown;

/**
 * If the connection breaks during COMMIT, the transaction may or may not have committed. Treating that as a failure
 * could repeat a stored change, or never act on it. So each transaction that writes also stores a unique mark, which is
 * looked up once the database is back.
 */
export async function confirmInterruptedCommits(client: Sql, closing: AbortSignal) {
  await client`create table if not exists commit_marks (slot integer primary key, mark text not null)`;
  const { begin } = client;
  /**
   * A slot is a row of `commit_marks`. It is reused once its transaction's outcome is known, so the table stays small.
   */
  const freeSlots: number[] = [];
  let slots = 0;

  async function beginWithMark(options: string, work: Work) {
    const mark = newId('commit');
    let hasBegun = false;
    let done: { slot: number; result: unknown } | undefined;
    try {
      return await begin(options, async (transaction) => {
        hasBegun = true;
        const result = await work(transaction);
        done = { slot: freeSlots.pop() ?? slots++, result };
        await transaction.unsafe(`do $$ begin if pg_current_xact_id_if_assigned() is not null then
          insert into commit_marks values (${done.slot}, '${mark}') on conflict (slot) do update set mark = excluded.mark;
        end if; end $$`);
        return result;
      });
    } catch (error) {
      // postgres.js names no query when a transaction cannot connect, and `outageOf` knows a socket's error by it.
      if (!hasBegun && error instanceof Error) throw Object.assign(error, { query: 'begin' });
      if (!done || !outageOf(error) || (await readMark(done.slot)) !== mark) throw error;
      return done.result;
    } finally {
      if (done) freeSlots.push(done.slot);
    }
  }

  /** Reads by way of an upsert, which unlike a select waits for a transaction that is still committing. */
  async function readMark(slot: number) {
    const [row] = await retryDuringOutage(
      closing,
      () => client`
        insert into commit_marks values (${slot}, '') on conflict (slot) do update set slot = excluded.slot returning mark`,
    );
    return row?.mark;
  }

  Object.assign(client, {
    begin: (...call: [Work] | [string, Work]) =>
      call.length === 1 ? beginWithMark('', ...call) : beginWithMark(...call),
  });
}
