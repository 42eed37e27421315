// Bulk data, as copies of rows that the server itself has made.
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';

/** Stops the server, opens its embedded database for `work`, and starts it again. */
export async function withDatabase(program, work) {
  await program.kill('SIGTERM');
  const db = await PGlite.create(join(program.dataDir, 'database'));
  // A plan that is made while a table is small would read all of it for each foreign key.
  await db.exec('set enable_seqscan = off');
  const result = await work(db).finally(() => db.close());
  await program.serve();
  return result;
}

/** `changes` gives columns' values in SQL, in which `n` numbers the copy. */
async function copyRows(db, table, where, count, changes) {
  const { fields } = await db.query(`select * from ${table} limit 0`);
  const values = fields.map(({ name }) => changes[name] ?? `original."${name}"`);
  await db.exec(
    `insert into ${table} select ${values} from ${table} original, generate_series(1, ${count}) n where ${where}`,
  );
  // As the server's upkeep would have, had the rows come one by one.
  await db.exec(`vacuum (analyze) ${table}`);
}

/** With its workspace, its sessions and its place in the attention queue. */
export async function copyTask(db, taskId, count) {
  const numbered = (...columns) => Object.fromEntries(columns.map((column) => [column, `${column} || '_' || n`]));
  const earlier = (column) => ({ [column]: `${column} - n * interval '1 second'` });
  const ofTask = `task_id = '${taskId}'`;
  const ownWorkspace = `id = (select workspace_id from tasks where id = '${taskId}')`;
  await copyRows(db, 'workspaces', ownWorkspace, count, numbered('id', 'branch'));
  await copyRows(db, 'tasks', `id = '${taskId}'`, count, {
    ...numbered('id', 'title', 'workspace_id', 'primary_session_id'),
    ...earlier('entered_step_at'),
  });
  await copyRows(db, 'sessions', ofTask, count, {
    ...numbered('id', 'task_id'),
    token_hash: 'null',
    has_runtime: 'false',
  });
  await copyRows(db, 'attention', ofTask, count, { ...numbered('task_id'), ...earlier('since') });
  await db.exec(`
    update attention_totals set totals = totals || jsonb_build_object(
      'total', (select count(*) from attention),
      'counts', totals->'counts' || (
        select coalesce(jsonb_object_agg(kind, count), '{}')
        from (select reason->>'kind' as kind, count(*) from attention group by 1) kinds))`);
}

/** Repeats the chat's messages until it has so many. */
export async function lengthenChat(db, sessionId, length) {
  const { rows } = await db.query('select last_position as last from sessions where id = $1', [sessionId]);
  const [{ last }] = rows;
  const position = `position + n * ${last}`;
  const where = `session_id = '${sessionId}' and ${position} <= ${length}`;
  await copyRows(db, 'messages', where, Math.ceil(length / last), { id: `id || '_' || n`, position });
  await db.query('update sessions set last_position = $2 where id = $1', [sessionId, length]);
}
