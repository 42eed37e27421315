import { stripVTControlCharacters } from 'node:util';
import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import { SESSION_TOKEN_VARIABLE, SESSION_URL_VARIABLE } from '@/domain/local-api';
import { storableText } from '@/domain/storable';
import type { FolderRef, Host } from '@/host/host';
import type { EventLog } from '../live/event-log';
import { type AttemptRow, type LockedAttempt, tryLockAttempt, updateAttempt } from './attempt-row';
import { endAttempt, exhaust } from './endings';

const STORE_OUTPUT_MS = 1000;
const CUT = '[Earlier output was left out.]\n';
/** What a shell exits with when it cannot find, or cannot start, a program. */
const NOT_RUNNABLE = [126, 127];

export interface CommandDeps {
  log: EventLog;
  clock: Clock;
  logger: Logger;
  host: Host;
  env: Environment;
  url: string;
}

/** Runs an attempt's plain command, with the objective on its standard input, and stores how it ended. */
export async function runCommandAttempt(
  { log, clock, logger, host, env, url }: CommandDeps,
  attempt: AttemptRow,
  { workspace, path: cwd }: FolderRef,
  signals: { stop: AbortSignal; closing: AbortSignal },
) {
  const { id, projectId, terms, frozen } = attempt;
  const nextStore = new Alarm(clock);
  let tail = '';
  let printed = 0;
  const store = (then?: (locked: LockedAttempt) => Promise<unknown>) =>
    log.commit(async (tx) => {
      const locked = await tryLockAttempt(tx, attempt);
      if (!locked) return;
      const output = storableText((printed > tail.length ? CUT : '') + stripVTControlCharacters(tail));
      await updateAttempt(locked, { output });
      await then?.(locked);
    });
  const onOutput = (text: string) => {
    printed += text.length;
    tail = (tail + text).slice(-limits.attemptOutputCharacters);
    if (nextStore.isSet) return;
    nextStore.set(STORE_OUTPUT_MS, () =>
      store().catch((error) => logger.warn({ err: error, attemptId: id }, 'Could not store an attempt’s output')),
    );
  };

  const result = await host
    .run({
      projectId,
      workspace,
      purpose: 'agent',
      cwd,
      onOutput,
      argv: frozen.agent.argv ?? [],
      input: terms.objective,
      seconds: terms.budget.wallClockSeconds,
      signal: AbortSignal.any([signals.stop, signals.closing]),
      env: {
        ...Object.fromEntries(frozen.variables.map((name) => [name, env[name]])),
        // It has no session, and with these the CLI does not fall back on the owner's token.
        [SESSION_URL_VARIABLE]: host.serverUrlIn(workspace, url),
        [SESSION_TOKEN_VARIABLE]: 'none',
      },
    })
    .catch((error) => onOutput(messageOf(error)));
  nextStore.clear();

  await store(async (locked) => {
    // A shutdown is left to the next start, which treats it as a crash.
    if (signals.closing.aborted || locked.attempt.stage !== 'running') return;
    if (!result) return endAttempt(locked, 'could_not_start');
    const { code, timedOut } = result;
    if (timedOut) return exhaust(locked, 'wallClockSeconds');
    if (code === null) return endAttempt(locked, 'lost');
    await updateAttempt(locked, { exitCode: code });
    return endAttempt(locked, code === 0 ? 'succeeded' : NOT_RUNNABLE.includes(code) ? 'could_not_start' : 'failed');
  });
}
