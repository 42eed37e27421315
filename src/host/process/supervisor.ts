import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import { spawn as spawnPty } from '@lydell/node-pty';
import type { Logger } from 'pino';
import type { Environment } from '@/common/environment';
import { newId } from '@/common/id';
import { newSecret } from '@/common/secret';
import { AppError, shuttingDown } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { lowerPriority } from '../capacity/priority';
import type { HostProcess, HostTerminal, Launch, ProcessRecords } from '../host';
import {
  hasFollowers,
  type LaunchRecord,
  NONCE_VARIABLE,
  provableTargets,
  trackTerminalProcesses,
} from './fingerprint';
import { processTable } from './process-table';

/**
 * The group's leader. It says that it is up, and runs nothing until we answer that its fingerprint is stored. It
 * survives SIGTERM, so that the group stays provably ours. When the program ends, it reports the code, and kills the rest
 * once we hang up or die.
 */
const WRAPPER = `
trap : TERM PIPE
echo up >&3
read -r _ <&3 || exit
(cd "$2" && shift 2 && exec "$@") 3<&-
echo $? >&3
read -r _ <&3
kill -s KILL 0`;

/** The same gate for a terminal, whose only channel is the terminal itself. */
const TERMINAL_WRAPPER = `
stty -echo
printf .
read -r _ || exit
stty echo
(cd "$2" && shift 2 && exec "$@")
exit`;

const GRACE_MS = 2000;
const RECHECK_MS = 25;
const END_OF_INPUT = '\x04';

export type Program = Pick<Launch, 'projectId' | 'argv' | 'cwd' | 'env'>;

/**
 * The nonce is an argument as well as a variable, because macOS may hide the environment of a system program. It is not
 * the first, which the shell prints in its errors.
 */
function wrapped(wrapper: string, { argv, cwd, env }: Program) {
  const nonce = newSecret();
  const marked: Environment = { ...env, [NONCE_VARIABLE]: nonce };
  return { args: ['-c', wrapper, 'sh', `${NONCE_VARIABLE}=${nonce}`, cwd, ...argv], env: marked as NodeJS.ProcessEnv };
}

/** Starts, signals and recovers every long-lived child of the server. */
export class Supervisor {
  private readonly running = new Set<{ end(): Promise<void> }>();
  private readonly closing = new AbortController();

  constructor(
    private readonly records: ProcessRecords,
    /** Where wrappers stand. Not the program's own folder, which a person may move or remove. */
    private readonly home: string,
    private readonly logger: Logger,
  ) {}

  async launch(launch: Program): Promise<HostProcess> {
    const { projectId } = launch;
    const { args, env } = wrapped(WRAPPER, launch);
    const child = spawn('/bin/sh', args, {
      cwd: this.home,
      env,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    await once(child, 'spawn');
    const gone = once(child, 'exit');
    const control = child.stdio[3] as Duplex;
    const controlClosed = new Promise((resolve) => control.once('close', resolve));
    let report = '';
    const reported = new Promise<void>((resolve) =>
      control.on('data', (data) => {
        report += data;
        if (/^up\n\d+\n/.test(report)) resolve();
      }),
    );
    // A pipe to a dead process errors; `exited` is where callers learn of that.
    for (const pipe of [child.stdin, control]) pipe.on('error', () => {});

    const id = newId('process');
    const fingerprint = await this.record(
      id,
      { projectId },
      child.pid,
      Promise.race([once(control, 'data'), gone]),
    ).catch((error) => {
      control.destroy();
      throw error;
    });
    try {
      lowerPriority(fingerprint.pid);
    } catch (error) {
      this.logger.warn({ err: error }, 'A program runs at the server’s own priority');
    }
    control.write('go\n');

    let isEnding = false;
    // An agent's adapter exits at once on SIGTERM, while the agent behind it still writes its log.
    const followersGone = async () => {
      while (isEnding && !control.destroyed && (await hasFollowers(processTable, fingerprint))) await pause(RECHECK_MS);
    };
    void reported
      .then(followersGone)
      .catch((error) => this.logger.warn({ err: error }, 'The children of an ended program get no time to finish'))
      .finally(() => control.end());

    const exited = gone.then(async () => {
      await this.reap(id, fingerprint);
      await controlClosed;
      this.running.delete(supervised);
      const code = report.split('\n')[1];
      return code ? Number(code) : null;
    });
    const supervised: HostProcess = {
      stdin: child.stdin,
      stdout: child.stdout,
      stderr: child.stderr,
      exited,
      async end() {
        isEnding = true;
        await endGroup(fingerprint);
        await exited;
      },
    };
    this.running.add(supervised);
    return supervised;
  }

  /** Like `launch`, on a pseudo-terminal. */
  async launchTerminal(launch: Program, onOutput: (text: string) => void): Promise<HostTerminal> {
    const { args, env } = wrapped(TERMINAL_WRAPPER, launch);
    const pty = spawnPty('/bin/sh', args, { name: 'xterm-256color', cwd: this.home, env });
    const gone = new Promise((resolve) => pty.onExit(resolve));
    const up = new Promise((resolve) => {
      const first = pty.onData(() => resolve(first.dispose()));
    });
    const id = newId('process');
    const owner = { projectId: launch.projectId, isTerminal: true };
    const fingerprint = await this.record(id, owner, pty.pid, Promise.race([up, gone])).catch((error) => {
      pty.write(END_OF_INPUT);
      throw error;
    });
    pty.onData(onOutput);
    pty.write('\n');
    const exited = gone.then(() => this.reap(id, fingerprint)).finally(() => this.running.delete(terminal));
    const terminal: HostTerminal = { pty, exited, end: () => endGroup(fingerprint).then(() => exited) };
    this.running.add(terminal);
    return terminal;
  }

  /** Ends what an earlier server left running. Nothing is adopted. */
  async recover() {
    const leftovers = await this.records.list();
    await Promise.all(leftovers.map(({ id, fingerprint }) => this.reap(id, fingerprint)));
  }

  async close() {
    this.closing.abort();
    await Promise.all([...this.running].map((child) => child.end()));
  }

  private async record(
    id: string,
    { projectId, isTerminal }: { projectId: string; isTerminal?: boolean },
    pid: number | undefined,
    up: Promise<unknown>,
  ) {
    await up;
    const leader = pid ? await processTable.inspect(pid) : null;
    if (!leader?.nonce)
      throw new AppError('unavailable', phrase`The new process could not be identified, so it was not run.`);
    const fingerprint: LaunchRecord = isTerminal ? { ...leader, isTerminal } : leader;
    await this.records.add({ id, projectId, fingerprint }, this.closing.signal);
    if (this.closing.signal.aborted) throw shuttingDown();
    return fingerprint;
  }

  private async reap(id: string, fingerprint: LaunchRecord) {
    await endGroup(fingerprint);
    await this.records
      .remove(id)
      .catch((error) => this.logger.warn({ err: error }, 'An ended process stays on record until the next start'));
  }
}

/** SIGTERM, then SIGKILL for whatever is left after the grace period. Ownership is proven anew before each signal. */
async function endGroup(fingerprint: LaunchRecord) {
  const { isTerminal } = fingerprint;
  const findTargets = isTerminal
    ? trackTerminalProcesses(processTable, fingerprint)
    : () => provableTargets(processTable, fingerprint);
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    const signalled = new Set<number>();
    for (let waited = 0; waited < GRACE_MS; waited += RECHECK_MS) {
      const targets = await findTargets();
      if (targets.length === 0) return;
      for (const target of targets.filter((pid) => !signalled.has(pid))) {
        signalled.add(target);
        try {
          process.kill(target, signal);
          // An interactive shell ignores SIGTERM.
          if (isTerminal) process.kill(target, 'SIGHUP');
        } catch {
          // It ended after it was listed.
        }
      }
      await pause(RECHECK_MS);
    }
  }
}
