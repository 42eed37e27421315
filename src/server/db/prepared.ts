import type postgres from 'postgres';

/** Beyond this a statement is a list of rows or ids, whose text seldom comes again. */
const MOST_PARAMETERS = 40;

function prepareStatements(sql: postgres.Sql | postgres.TransactionSql) {
  const { unsafe } = sql;
  Object.assign(sql, {
    unsafe: (text: string, parameters: postgres.ParameterOrJSON<never>[] = [], options = {}) =>
      unsafe(text, parameters, { ...options, prepare: parameters.length <= MOST_PARAMETERS }),
  });
}

/**
 * Makes the client prepare its statements. Drizzle has each one parsed and planned anew, which costs more than running
 * it.
 */
export function prepareAll(client: postgres.Sql) {
  const { begin } = client;
  type Work = (transaction: postgres.TransactionSql) => unknown;
  const prepared = (work: Work) => (transaction: postgres.TransactionSql) => {
    prepareStatements(transaction);
    return work(transaction);
  };
  prepareStatements(client);
  Object.assign(client, {
    begin: (...call: [Work] | [string, Work]) =>
      call.length === 1 ? begin(prepared(call[0])) : begin(call[0], prepared(call[1])),
  });
}
