import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { installation } from '@/common/installation';
import { AppError } from '@/domain/error';
import { LOCAL_API_FILE, type LocalApi } from '@/domain/local-api';
import { type Fingerprint, isSameProcess, NONCE_VARIABLE } from '@/host/process/fingerprint';
import { processTable } from '@/host/process/process-table';
import { readJson } from './json-file';
import { readRecord, type ServerRecord, writeRecord } from './record';

const ANSWER_MS = 5000;
const STOP_MS = 30_000;
const RECHECK_MS = 25;

export interface ServerStatus {
  /** `stale`: the recorded pid now belongs to another process. */
  state: 'running' | 'stopped' | 'unresponsive' | 'stale';
  running: boolean;
  /** It was started by `start`, and not by `serve`. */
  managed: boolean;
  pid: number | null;
  url: string | null;
  dataDir: string;
  /** The link that creates the owner's account. Null once it has been used. */
  ownerLink: string | null;
}

const logOf = (dataDir: string) => join(dataDir, 'server.log');

async function processStateOf(recorded: Fingerprint | null) {
  if (!recorded) return 'gone';
  const found = await processTable.inspect(recorded.pid);
  if (!found) return 'gone';
  return isSameProcess(found, recorded) ? 'ours' : 'another';
}

/** Null unless this folder's own server answers: another may have taken its port. */
async function probe(dataDir: string) {
  const { url, token } = await readJson<LocalApi>(dataDir, LOCAL_API_FILE);
  if (!url) return null;
  const ask = (path: string) =>
    fetch(url + path, { headers: { authorization: `Bearer ${token}` }, signal: AbortSignal.timeout(ANSWER_MS) });
  try {
    if (!(await ask('/trpc/project.me')).ok) return null;
    const { hasOwner }: { hasOwner: boolean } = await (await ask('/auth/status')).json();
    return { url, hasOwner };
  } catch {
    return null;
  }
}

export async function serverStatus(dataDir: string): Promise<ServerStatus> {
  const record = await readRecord(dataDir);
  const [processState, answer] = await Promise.all([processStateOf(record.process), probe(dataDir)]);
  const managed = processState === 'ours';
  const stateWithoutAnswer = ({ ours: 'unresponsive', another: 'stale', gone: 'stopped' } as const)[processState];
  return {
    state: answer ? 'running' : stateWithoutAnswer,
    running: answer !== null,
    managed,
    pid: managed ? (record.process?.pid ?? null) : null,
    url: answer?.url ?? null,
    dataDir,
    ownerLink: managed && answer?.hasOwner === false ? record.ownerLink : null,
  };
}

export async function startManaged(dataDir: string, given: ServerRecord['options']) {
  const status = await serverStatus(dataDir);
  if (status.running) return status;
  if (status.state === 'unresponsive')
    throw new AppError('unavailable', 'The server is there, but does not answer. Run "taskproof repair".');

  const options = { ...(await readRecord(dataDir)).options, ...given };
  const log = await open(logOf(dataDir), 'a', 0o600);
  const argv = [installation.program, 'serve', '--json', '--data-dir', dataDir, ...Object.entries(options).flat()];
  // In a session of its own, it outlives this shell.
  const child = spawn(process.execPath, argv, {
    cwd: dataDir,
    detached: true,
    stdio: ['ignore', 'pipe', log.fd],
    env: { ...process.env, [NONCE_VARIABLE]: randomUUID() },
  });
  await once(child, 'spawn').finally(() => log.close());
  const reply = await firstLineOf(child.stdout);
  child.stdout?.destroy();
  child.unref();
  const { error, ownerLink = null } = reply ? JSON.parse(reply) : { error: undefined };
  if (error) throw new AppError(error.code, error.message);
  const fingerprint = reply && child.pid ? await processTable.inspect(child.pid) : null;
  if (!fingerprint) throw new AppError('unavailable', `The server ended as it started. See ${logOf(dataDir)}.`);
  await writeRecord(dataDir, { options, process: fingerprint, ownerLink });
  return serverStatus(dataDir);
}

async function firstLineOf(input: NodeJS.ReadableStream | null) {
  if (!input) return;
  for await (const line of createInterface({ input })) return line;
}

export async function stopManaged(dataDir: string) {
  const record = await readRecord(dataDir);
  const { process: recorded } = record;
  if ((await processStateOf(recorded)) === 'another') {
    throw new AppError(
      'conflict',
      `Process ${recorded?.pid} is no longer the server that was started here, so it was not signalled. "taskproof repair" clears the record.`,
    );
  }
  if (recorded) {
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) await signalAndWait(recorded, signal);
    await writeRecord(dataDir, { ...record, process: null, ownerLink: null });
  }
  const status = await serverStatus(dataDir);
  if (status.running)
    throw new AppError('precondition', 'This server was started with "taskproof serve". Stop it where it runs.');
  return status;
}

async function signalAndWait(recorded: Fingerprint, signal: NodeJS.Signals) {
  if ((await processStateOf(recorded)) !== 'ours') return;
  process.kill(recorded.pid, signal);
  const deadline = Date.now() + STOP_MS;
  while (Date.now() < deadline && (await processStateOf(recorded)) === 'ours') await pause(RECHECK_MS);
}

export async function repairManaged(dataDir: string, given: ServerRecord['options']) {
  if ((await serverStatus(dataDir)).state === 'unresponsive') await stopManaged(dataDir);
  const record = await readRecord(dataDir);
  if ((await processStateOf(record.process)) === 'another') await writeRecord(dataDir, { ...record, process: null });
  return startManaged(dataDir, given);
}
