import postgres from 'postgres';
import { newId } from '@/common/id';
import { AppError, messageOf } from '@/domain/error';
import { confirmInterruptedCommits } from './interrupted-commits';

const SERVER_LOCK = 0x7461736b;
const LOCK_NOT_AVAILABLE = '55P03';
const OLDEST_VERSION = 15;
const LAST_WRITES_MS = 10_000;

/** PostgreSQL, with an advisory lock on a connection of its own that keeps a second server out. */
export async function openExternal(url: string, onLockLost: (error: AppError) => void) {
  if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url)) {
    throw new AppError('validation', 'DATABASE_URL must look like postgres://user:password@host:5432/database.');
  }
  const { host, pathname } = new URL(url);
  const location = `${host}${pathname}`;
  const options = { connect_timeout: 10, onnotice: () => {} };

  const name = newId('taskproof');
  let shouldHoldLock = false;
  let retry: NodeJS.Timeout | undefined;
  const lockConnection = postgres(url, {
    ...options,
    max: 1,
    max_lifetime: null,
    connection: { application_name: name },
    onclose: () => lockAgainSoon(),
  });
  const lock = () =>
    lockConnection.begin(async (sql) => {
      // The wait covers a killed server whose connection PostgreSQL has not yet seen close. It is no start-up
      // parameter, because PgBouncer refuses those that it does not know.
      await sql`set local lock_timeout = 2000`;
      return sql`select pg_advisory_lock(${SERVER_LOCK}), current_setting('server_version_num')::int / 10000 as version`;
    });

  /** If a router cut the old connection, PostgreSQL may still think that it holds the lock, so end that one first. */
  const lockAgain = () =>
    lockConnection`select pg_terminate_backend(pid) from pg_stat_activity where application_name = ${name} and pid <> pg_backend_pid()`.then(
      lock,
    );

  const isTaken = (error: unknown) => error instanceof postgres.PostgresError && error.code === LOCK_NOT_AVAILABLE;
  const lockTakenError = () =>
    new AppError('conflict', `Another Taskproof server is already using the database at ${location}. Stop it first.`);
  // The lock goes with its connection, as when PostgreSQL restarts.
  function lockAgainSoon() {
    clearTimeout(retry);
    retry = setTimeout(() => {
      if (!shouldHoldLock) return;
      lockAgain().catch((error) => {
        if (isTaken(error)) onLockLost(lockTakenError());
        else lockAgainSoon();
      });
    }, 1000).unref();
  }

  try {
    const [server] = await lock();
    if (server?.version < OLDEST_VERSION) throw new Error(`version ${OLDEST_VERSION} or newer is needed`);
    shouldHoldLock = true;
  } catch (error) {
    await lockConnection.end({ timeout: 0 });
    if (isTaken(error)) throw lockTakenError();
    const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new AppError(
      'unavailable',
      `Cannot reach the database at ${location} (${cause}). Check DATABASE_URL, or unset it to use the embedded database.`,
    );
  }

  const client = postgres(url, options);
  const closing = new AbortController();
  async function close() {
    shouldHoldLock = false;
    closing.abort();
    await client.end({ timeout: 5 });
    await lockConnection.end({ timeout: 5 });
  }
  await confirmInterruptedCommits(client, closing.signal).catch(async (error) => {
    await close();
    throw new AppError('unavailable', `Cannot write to the database at ${location} (${messageOf(error)}).`);
  });
  function stopWaiting() {
    closing.abort();
    // postgres.js waits ever longer between attempts to connect, and holds its queries meanwhile.
    setTimeout(() => client.end({ timeout: 0 }), LAST_WRITES_MS).unref();
  }
  return { client, close, location, stopWaiting };
}
