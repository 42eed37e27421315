import { mkdir, open, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { newId } from '@/common/id';
import { AppError, messageOf } from '@/domain/error';
import { LOCAL_API_FILE, type LocalApi } from '@/domain/local-api';

export type DataFolder = Awaited<ReturnType<typeof lockDataFolder>>;

export const DATABASE_FOLDER = 'database';
const LOCK_FILE = 'server.lock';
const LOCATION_FILE = 'postgresql';

/** The PostgreSQL database that holds this folder's data; null if the embedded one does. */
export const readDatabaseLocation = (path: string) => readFile(join(path, LOCATION_FILE), 'utf8').catch(() => null);

export async function isDataFolderInUse(path: string) {
  const lock = await open(join(path, LOCK_FILE), 'r+').catch(() => null);
  const isHeld = lock !== null && !tryLock(lock.fd);
  await lock?.close();
  return isHeld;
}

export type SecretFile = ReturnType<typeof secretFile>;

/** Only the server's account can read it, and it appears whole or not at all. */
const secretFile = (path: string) => ({
  path,
  /** Null if there is none. */
  read: () =>
    readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') return null;
      throw new AppError('unavailable', `${path} cannot be read (${error.code}).`);
    }),
  async write(text: string) {
    await writeFile(`${path}.new`, text, { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
  },
});

/** Takes the folder for this process. The kernel holds the lock, so a killed server leaves none behind. */
export async function lockDataFolder(path: string) {
  const lock = await mkdir(path, { recursive: true, mode: 0o700 })
    .then(() => open(join(path, LOCK_FILE), 'a', 0o600))
    .catch((error) => {
      throw new AppError(
        'unavailable',
        `Cannot use ${path} as the data folder (${messageOf(error)}). Pass another with --data-dir.`,
      );
    });
  if (!tryLock(lock.fd)) {
    await lock.close();
    throw new AppError(
      'conflict',
      `Another Taskproof server is already using ${path}. Stop it, or pass another --data-dir.`,
    );
  }
  const root = await realpath(path);
  const localApi = join(root, LOCAL_API_FILE);
  await rm(localApi, { force: true });

  return {
    root,
    database: join(root, DATABASE_FOLDER),
    backups: join(root, 'backups'),
    workspaces: join(root, 'workspaces'),
    deliveries: join(root, 'deliveries'),
    agents: join(root, 'agents'),
    forgeKey: secretFile(join(root, 'forge-tokens.key')),
    demo: join(root, 'demo'),
    /** It labels this server's containers. It is in no backup, so a copy of the data does not take them for its own. */
    async readServerId() {
      const file = secretFile(join(root, 'server-id'));
      const id = (await file.read()) ?? newId('server');
      await file.write(id);
      return id;
    },
    async announce(api: LocalApi) {
      await writeFile(`${localApi}.new`, JSON.stringify(api), { mode: 0o600 });
      await rename(`${localApi}.new`, localApi);
    },
    async saveDatabaseLocation(location: string | null) {
      if (location === (await readDatabaseLocation(root))) return;
      await (location ? writeFile(join(root, LOCATION_FILE), location) : rm(join(root, LOCATION_FILE)));
    },
    async release() {
      await rm(localApi, { force: true });
      await lock.close();
    },
  };
}
