import { once } from 'node:events';
import { mkdtemp, readlink, rm, rmdir, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import postgres from 'postgres';
import { installation } from '@/common/installation';
import { AppError, messageOf } from '@/domain/error';
import type { WorkerSettings } from './database-worker';
import { prepareAll } from './prepared';
import { runUpkeep } from './upkeep';

const UPKEEP_MS = 10_000;
const SOCKET_NAME = 'db';

async function removeSocket(link: string) {
  const socketFolder = await readlink(link).catch(() => null);
  if (!socketFolder) return;
  await rm(join(socketFolder, SOCKET_NAME), { force: true });
  await rmdir(socketFolder).catch(() => {});
  await rm(link);
}

/** PGlite in a worker thread, so that its queries never stall the event loop. Lock the folder first. */
export async function openEmbedded(folder: string, onFailure: (error: AppError) => void = () => {}) {
  // Not in the data folder, whose path may pass the 100 bytes that a socket's can have. mkdtemp makes it 0700.
  const socketFolder = await mkdtemp(join(tmpdir(), 'taskproof-'));
  // A link remembers it, so that the next start can remove what a killed server left.
  const link = `${folder}.socket`;
  await removeSocket(link);
  await symlink(socketFolder, link);
  const settings: WorkerSettings = {
    folder,
    socketPath: join(socketFolder, SOCKET_NAME),
    syncs: new Int32Array(new SharedArrayBuffer(4)),
  };
  const worker = new Worker(installation.databaseWorker, { workerData: settings });
  const discard = async () => {
    await worker.terminate();
    await removeSocket(link);
  };
  await once(worker, 'message').catch(async (error) => {
    await discard();
    throw new AppError('unavailable', `The database in ${folder} could not be opened: ${messageOf(error)}`);
  });

  const fail = (cause: string) =>
    onFailure(
      new AppError(
        'unavailable',
        `The database in ${folder} stopped (${cause}). Check that its disk has room, and start the server again.`,
      ),
    );
  worker.on('message', ({ panic }) => {
    if (panic) fail(panic);
  });
  worker.on('error', (error) => fail(messageOf(error)));
  const exited = new Promise((resolve) => worker.once('exit', resolve));

  const client = postgres({
    path: settings.socketPath,
    database: 'postgres',
    username: 'postgres',
    ssl: false,
    max: 1,
    max_lifetime: null,
    onnotice: () => {},
  });
  prepareAll(client);
  // A failed round of upkeep is ignored, since the next one does its work.
  const upkeep = setInterval(() => runUpkeep(client).catch(() => {}), UPKEEP_MS).unref();
  return {
    client,
    syncCount: () => Atomics.load(settings.syncs, 0),
    async close() {
      clearInterval(upkeep);
      await client.end({ timeout: 5 });
      worker.postMessage('close');
      await Promise.race([once(worker, 'message'), exited]);
      await discard();
    },
  };
}
